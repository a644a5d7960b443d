# Cross-map skill for each cause and effect. Links are framed, and a small matrix gives q.
stats ARG1 using (column("row") > column("column") ? column("row") : column("column")) nooutput
count = int(STATS_max)
side = count < 7 ? 70 * count + 60 : 560
eval canvas(side + 150)
unset key
unset grid
set border 0
set lmargin at screen 0.5 - side / 1800.0
set rmargin at screen 0.5 + side / 1800.0
set tmargin at screen 1 - 15.0 / (side + 150)
set bmargin at screen 135.0 / (side + 150)
set xrange [0.5:count + 0.5]
set yrange [count + 0.5:0.5]
set tics scale 0
set xtics rotate by 40 right
set label "effect" at screen 0.5, 0.04 center font ",15"
set label "cause" at screen 0.04, graph 0.5 center rotate font ",15"
set palette defined (0 "#f4f4f4", 1 "#56b4e9")
set cbrange [0:1]
set cblabel "rho"
rho(dummy) = known("rho") ? column("rho") : 0
text(dummy) = !known("rho") || count > 12 ? "" : \
    sprintf("%.2f", rho(0)) . (count <= 8 && known("q") ? sprintf("\nq %.2g", column("q")) : "")
plot ARG1 using "column":"row":(0.48):(0.48):(rho(0)):xtic(strcol("effect")):ytic(strcol("cause")) with boxxyerror linecolor palette, \
     "" using "column":(strcol("link") eq "yes" ? column("row") : NaN):(0.46):(0.46) \
         with boxxyerror fill empty border linecolor rgb "#d55e00" linewidth 2.5, \
     "" using "column":"row":(text(0)) with labels offset 0, (count <= 8 ? 0.45 : 0) font ",12"
