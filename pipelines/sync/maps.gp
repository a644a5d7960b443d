# A row of maps for each measure in ARG2, and a column for each of the first noises.
classes = "infectionless temporary incoherent full partial none"
array noise[4]; array critical[4]
across = 0
is_new(value) = (sum [n = 1:across] (noise[n] == value)) == 0
# A cell is as large as the smallest step of the grid.
gap(smallest, step) = step != 0 && abs(step) < smallest ? abs(step) : smallest
width = 1.0; tall = 1.0
stats ARG1 using (across < 4 && is_new(column("noise")) ? (across = across + 1, noise[across] = column("noise"), \
        critical[across] = column("critical_coupling")) : 0, \
    width = $0 > 0 ? gap(width, column("coupling") - x) : width, x = column("coupling")) name "X" nooutput
stats ARG1 using (tall = $0 > 0 ? gap(tall, column("transmission") - y) : tall, y = column("transmission")) name "Y" nooutput
level(measure) = measure ne "class" ? column(measure) : sum [c = 1:6] (strcol("class") eq word(classes, c) ? c : 0)

down = words(ARG2)
height = 345 * down + 30
eval canvas(height)
unset key
unset grid
set xrange [X_min - width / 2:X_max + width / 2]
set yrange [Y_min - tall / 2:Y_max + tall / 2]
if (ARG2 eq "class") {
    set palette maxcolors 6 defined (1 "#333333", 2 "#d55e00", 3 "#56b4e9", 4 "#009e73", 5 "#f0e442", 6 "#bbbbbb")
    set cbtics scale 0 ("infectionless" 1, "temporary" 2, "incoherent" 3, "full" 4, "partial" 5, "none" 6)
}
set multiplot layout down, across margins 0.08, 0.83, 70.0 / height, 1 - 30.0 / height spacing 0.06, 75.0 / height
do for [row = 1:down] {
    measure = word(ARG2, row)
    set cbrange [measure eq "class" ? 0.5 : measure eq "peak_cosine" ? -1 : 0:measure eq "class" ? 6.5 : 1]
    do for [n = 1:across] {
        set title sprintf("%s, noise %g", measure, noise[n]) offset 0, -0.7
        set xlabel (row == down ? "coupling" : "")
        set ylabel (n == 1 ? "transmission" : "")
        if (n < across) { unset colorbox } else { set colorbox }
        set arrow 1 from critical[n], graph 0 to critical[n], graph 1 nohead front \
            linecolor rgb "#ffffff" linewidth 1.5 dashtype 2
        if (critical[n] > X_max + width / 2 || critical[n] < X_min - width / 2) { unset arrow 1 }
        # Cells overlap a little, or their seams would show.
        plot ARG1 using "coupling":(column("noise") == noise[n] ? column("transmission") : NaN): \
            (0.53 * width):(0.53 * tall):(level(measure)) with boxxyerror linecolor palette
    }
}
unset multiplot
