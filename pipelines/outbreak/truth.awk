# The infected, with a week of zeros after each outbreak, so that forecasts of its end are scored.
row = select($*, func(name, value) { return name =~ "^(graph|run|time|I)$" });
for (day = 0; day <= ($I == 0 ? 7 : 0); day += 1) {
    emit1 mapsum(row, {"time": $time + day});
}
