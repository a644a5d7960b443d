# The W curves (ARG1), with each sample's estimate and the true threshold (ARG2).
names = "best innermost degree random"
number(name) = name eq "best" ? 1 : name eq "innermost" ? 2 : name eq "degree" ? 3 : 4
array estimate[4] = [-1, -1, -1, -1]
stats ARG2 using (threshold = known("threshold") ? column("threshold") : -1, \
    estimate[number(strcol("sample"))] = known("estimate") ? column("estimate") : -1) nooutput
set key above horizontal
set xlabel "cut in phi"
set ylabel "accuracy"
set yrange [* < 0.99:1]
if (threshold >= 0) {
    set arrow from threshold, graph 0 to threshold, graph 1 nohead dashtype 2 linecolor "black" linewidth 1
}
do for [i = 1:4] {
    if (estimate[i] >= 0) { set arrow from estimate[i], graph 0.14 to estimate[i], graph 0 filled linetype i }
}
plot for [i = 1:4] ARG1 using "cut":(number(strcol("bin")) == i ? column("accuracy") : NaN) \
    with lines linetype i title word(names, i)
