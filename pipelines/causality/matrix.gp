# Cross-map skill for each cause and effect. Coupled pairs are framed, and a small matrix gives q.
longest = 0
stats ARG1 using (size = strlen(short(strcol("cause"), 28)), longest = size > longest ? size : longest, \
    column("row") > column("column") ? column("row") : column("column")) nooutput
count = int(STATS_max)
side = count < 7 ? 70 * count + 60 : 520
below = 60.0 + 5 * longest
eval canvas(side + below + 15)
unset key
unset grid
set border 0
set lmargin at screen 0.53 - side / 1800.0
set rmargin at screen 0.53 + side / 1800.0
set tmargin at screen 1 - 15 / (side + below + 15)
set bmargin at screen below / (side + below + 15)
set xrange [0.5:count + 0.5]
set yrange [count + 0.5:0.5]
set tics scale 0
set xtics rotate by 40 right
set label "effect" at screen 0.53, 0.03 center font ",15"
set label "cause" at screen 0.015, graph 0.5 center rotate font ",15"
set palette defined (0 "#f4f4f4", 1 "#56b4e9")
set cbrange [0:1]
set cblabel "rho"
rho(dummy) = known("rho") ? column("rho") : 0
text(dummy) = !known("rho") || count > 12 ? "" : \
    sprintf("%.2f", rho(0)) . (count <= 8 && known("ccm_q") ? sprintf("\nq %.2g", column("ccm_q")) : "")
framed(verdict) = strcol("cross_mapping") eq verdict ? column("row") : NaN
plot ARG1 using "column":"row":(0.48):(0.48):(rho(0)):xtic(short(strcol("effect"), 28)):ytic(short(strcol("cause"), 28)) \
         with boxxyerror linecolor palette, \
     "" using "column":(framed("coupled")):(0.46):(0.46) with boxxyerror linetype 7 linewidth 1 fill empty border, \
     "" using "column":(framed("drives")):(0.46):(0.46) with boxxyerror linetype 2 linewidth 2.5 fill empty border, \
     "" using "column":"row":(text(0)) with labels offset 0, (count <= 8 ? 0.45 : 0) font ",12"
