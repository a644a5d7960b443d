# The mean of the runs that infected over a tenth of the population, or of all if none did.
@runs[$run][NR] = [$time, $S, $I, $R];
@major[$run] = $I + $R > ($S + $I + $R) / 10;
end {
    kept = select(@major, func(run, major) { return major });
    kept = length(kept) > 0 ? kept : @major;
    sums = {};
    for (run, major in kept) {
        for (number, row in @runs[run]) {
            sums[row[1]]["S"] += row[2];
            sums[row[1]]["I"] += row[3];
            sums[row[1]]["R"] += row[4];
            sums[row[1]]["runs"] += 1;
        }
    }
    for (time, sum in sums) {
        emit1 {"time": time, "S": sum["S"] / sum["runs"], "I": sum["I"] / sum["runs"],
               "R": sum["R"] / sum["runs"]};
    }
}
