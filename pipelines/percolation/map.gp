# One t-SNE map, coloured by phi and by cluster.
eval canvas(320)
unset key
unset xtics
unset ytics
set border 15
set offsets graph 0.05, graph 0.05, graph 0.05, graph 0.05
set multiplot layout 1, 2
set title "By phi"
plot ARG1 using "tsne1":"tsne2":"phi" with points pointtype 7 palette
set title "By cluster"
plot ARG1 using "tsne1":"tsne2":"cluster" with points pointtype 7 linecolor variable
unset multiplot
