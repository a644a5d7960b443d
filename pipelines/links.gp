# A network from links-layout.mlr. ARG2 is head for arrows, or nohead for lines.
stats ARG1 using (abs(column("y"))) nooutput
half = STATS_max + 30
eval canvas(2 * half)
unset key
unset grid
unset border
unset tics
set margins 0, 0, 0, 0
set xrange [-450:450]
set yrange [-half:half]
if (ARG2 eq "head") { set style arrow 1 head filled size first 10, 20 fixed linetype 2 linewidth 1.5 } \
else { set style arrow 1 nohead linetype 2 linewidth 1.5 }
x(kind) = strcol("kind") eq kind ? column("x") : NaN
name(side) = strcol("kind") ne "link" && column("dx") == side ? column("x") + 12 * side : NaN
beside(along, across) = 0.65 * along + 8 * across / sqrt(along ** 2 + across ** 2)
plot ARG1 using (x("link")):"y":"dx":"dy" with vectors arrowstyle 1, \
     "" using (x("link") + beside(column("dx"), column("dy"))):(column("y") + beside(column("dy"), -column("dx"))): \
         (known("text") ? strcol("text") : "") with labels textcolor linetype 2 font ",12", \
     "" using (x("linked")):"y" with points linetype 1 pointsize 1.1, \
     "" using (x("alone")):"y" with points linecolor rgb grey pointtype 7 pointsize 1.1, \
     "" using (name(-1)):"y":(short(strcol("text"), 34)) with labels right, \
     "" using (name(1)):"y":(short(strcol("text"), 34)) with labels left
