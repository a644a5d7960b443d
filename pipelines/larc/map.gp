# Up to three planes of the latent space, coloured by the number in column ARG2, whose name is in ARG3.
array name[7] = ["", "", "", "", "", "", ""]
classes = 0
stats ARG1 using (c = int(column(ARG2)), c <= 7 ? (name[c] = strcol(ARG3), classes = c > classes ? c : classes) : 0, c) nooutput
dimension = STATS_columns - 5
planes = dimension < 4 ? 1 : dimension < 6 ? 2 : 3
eval canvas(350)
unset key
unset grid
set xrange [0:1]
set yrange [0:1]
set tics 0.5
set tmargin 3.5
do for [c = 1:classes] { if (name[c] ne "") {
    set label c name[c] at screen 0.07 + 0.23 * ((c - 1) % 4), 0.96 - 0.05 * ((c - 1) / 4) \
        left point linetype c pointtype 7 pointsize 0.8 offset 0.5, -0.25
} }
set multiplot layout 1, planes
do for [plane = 1:planes] {
    across = sprintf("e%d", 2 * plane - 1)
    up = sprintf("e%d", dimension == 1 ? 1 : 2 * plane)
    set xlabel across
    set ylabel up
    plot ARG1 using across:up:(column(ARG2)) with points pointtype 7 pointsize 0.4 linecolor variable
    unset label
}
unset multiplot
