# How often the five nearest members in the latent space vote for a member's own region and period.
# It reads number, period, day and the code. Members under 26 days apart share most of their
# training window, so a second vote leaves them out. At most 1,000 members, evenly spread, are asked.
BEGIN { FS = OFS = "\t"; voters = 5; gap[1] = -1; gap[2] = 25 }

NR > 1 {
    count++
    label[1, count] = $1
    label[2, count] = $2
    day[count] = $3
    width = NF - 3
    for (k = 0; k < width; k++)
        code[count * width + k] = $(k + 4)
}

function offer(rule, other, distance,    place) {
    if (found[rule] == voters && distance >= far[rule * 10 + voters])
        return
    if (found[rule] < voters)
        found[rule]++
    for (place = rule * 10 + found[rule]; place > rule * 10 + 1 && far[place - 1] > distance; place--) {
        far[place] = far[place - 1]
        near[place] = near[place - 1]
    }
    far[place] = distance
    near[place] = other
}

# A member that is too far for the second vote is also too far for the first.
function search(i,    j, k, rule, step, distance, bound) {
    found[1] = found[2] = 0
    bound = 1e300
    for (j = 1; j <= count; j++) {
        for (distance = k = 0; k < width && distance < bound; k++) {
            step = code[i * width + k] - code[j * width + k]
            distance += step * step
        }
        if (distance >= bound || j == i)
            continue
        for (rule = 1; rule <= 2; rule++)
            if (day[i] - day[j] > gap[rule] || day[j] - day[i] > gap[rule])
                offer(rule, j, distance)
        if (found[2] == voters)
            bound = far[20 + voters]
    }
}

# A tie goes to the label that reached its count first.
function vote(rule, kind,    i, name, votes, winner, most) {
    for (i = 1; i <= found[rule]; i++) {
        name = label[kind, near[rule * 10 + i]]
        if (++votes[name] > most) {
            most = votes[name]
            winner = name
        }
    }
    return winner
}

function share(part, whole) { return whole ? part / whole : "NA" }

END {
    print "label", "members", "accuracy", "without_overlap", "commonest_label"
    for (i = 1; i <= count; i++)
        for (kind = 1; kind <= 2; kind++)
            if (++size[kind, label[kind, i]] > largest[kind])
                largest[kind]++
    for (place = 1; place <= count; place += count > 1000 ? count / 1000 : 1) {
        search(i = int(place))
        for (kind = 1; kind <= 2; kind++) {
            for (rule = 1; rule <= 2; rule++)
                if (found[rule] > 0) {
                    asked[rule, kind]++
                    right[rule, kind] += vote(rule, kind) == label[kind, i]
                }
        }
    }
    for (kind = 2; kind >= 1 && count > 0; kind--)
        print kind == 1 ? "region" : "period", count, share(right[1, kind], asked[1, kind]),
            share(right[2, kind], asked[2, kind]), share(largest[kind], count)
}
