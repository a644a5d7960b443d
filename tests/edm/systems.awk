# Usage: awk -v family=NAME -v runs=N -v rows=N [-v seed=N] [-v truth=FILE] -f systems.awk
# Series with known links, as run s1 s2 ... The runs take turns at observation noise of 0, 10 and 30%
# of each series' standard deviation. FILE gets run, cause, effect and lag of each link. Unless a family
# says otherwise there are five series: 1 drives 2 and 4, 2 drives 3, and 5 is alone. A family whose
# name starts with null_ has no links.
function normal() { return sqrt(-2 * log(1 - rand())) * cos(2 * PI * rand()) }
function abs(v) { return v < 0 ? -v : v }
function clip(v, low, high) { return v < low ? low : v > high ? high : v }
function tanh(v) { return 1 - 2 / (1 + exp(2 * clip(v, -20, 20))) }
function poisson(mean,    n, product) {
    if (mean > 50)
        return int(mean + sqrt(mean) * normal() + 0.5)
    for (product = rand(); product > exp(-mean); product *= rand())
        n++
    return n + 0
}
function at(i, back) { return x[(t - back) * 32 + i] }
function link(from, to, lag, weight) {
    parent[to, ++parents[to]] = from
    delay[to, parents[to]] = lag
    weights[to, parents[to]] = weight
    if (truth)
        print run, "s" from, "s" to, lag >truth
}
function drive(i,    k, sum) {
    for (k = 1; k <= parents[i]; k++)
        sum += weights[i, k] * at(parent[i, k], delay[i, k])
    return sum
}

function wire(    i, lag) {
    count = kind == "sugihara2" ? 2 : kind == "var20" ? 20 : kind == "dense" ? 8 : 5
    split("", parents)
    lag = kind == "logistic_lag3" ? 3 : kind == "saturating" ? 2 : 1
    if (family ~ /^null_/)
        return
    if (kind == "sugihara2") {
        link(2, 1, 1, 0.02); link(1, 2, 1, 0.1)
    } else if (kind ~ /twoway/) {
        link(1, 2, 1, 1); link(2, 1, 1, 1); link(2, 3, 1, 1); link(4, 5, 1, 1); link(5, 4, 1, 0.5)
    } else if (kind == "henon") {
        for (i = 2; i <= 5; i++) link(i - 1, i, 1, 1)
    } else if (kind == "var20") {
        for (i = 2; i <= 16; i++) link(1 + int(rand() * (i - 1)), i, 2, 1)
    } else if (kind == "dense") {
        for (i = 3; i <= 8; i++) { link(i - 1, i, 1 + i % 3, 1); link(1 + int(rand() * (i - 2)), i, 1 + i % 4, -1) }
    } else if (kind == "product") {
        link(1, 3, 1, 0); link(2, 3, 1, 0); link(1, 4, 2, 0)
    } else {
        link(1, 2, lag, 1); link(2, 3, lag, 1); link(1, 4, lag, 1)
    }
}

function start(i) {
    rate[i] = kind == "sugihara2" ? 4.1 - 0.3 * i : 3.72 + 0.14 * rand()
    phase[i] = 2 * PI * rand()
    hidden[i] = 0
    u[i] = 1 + 10 * rand(); v[i] = 10 * rand(); w[i] = 20 + 5 * rand(); rayleigh[i] = 26 + 8 * rand()
    if (kind == "mackey") {
        u[i] = 0.5 + rand()
        for (k = 0; k < 34; k++) past[i * 64 + k] = u[i]
    }
    return kind == "henon" ? 0.1 * rand() : 0.2 + 0.4 * rand()
}

# Flows move all series together, by Euler's method, on to the next row.
function flow(    step, i, pull, du, dv, slot) {
    for (step = 0; step < (kind == "mackey" ? 6 : 24); step++)
        for (i = count; i >= 1; i--) {
            pull = parents[i] ? u[parent[i, 1]] - u[i] : 0
            if (kind == "lorenz") {
                du = 10 * (v[i] - u[i]) + 3 * pull; dv = u[i] * (rayleigh[i] - w[i]) - v[i]
                w[i] += 0.005 * (u[i] * v[i] - 8 / 3 * w[i]); u[i] += 0.005 * du; v[i] += 0.005 * dv
            } else if (kind == "rossler") {
                du = rayleigh[i] / 30
                u[i] += 0.03 * (-du * v[i] - w[i] + 0.08 * pull); v[i] += 0.03 * (du * u[i] + 0.15 * v[i])
                w[i] = (w[i] + 0.006) * exp(0.03 * (u[i] - 10))
            } else {
                slot = i * 64 + (6 * t + step) % 34
                du = past[slot]; past[slot] = u[i]
                u[i] += 0.5 * (0.2 * du / (1 + du ^ 10) - 0.1 * u[i])
            }
        }
}

function next_value(i,    y, p, s, r) {
    y = at(i, 1); p = drive(i); s = 2 * PI * t / 12.37 + phase[i]; r = rate[i]
    if (kind ~ /^(lorenz|rossler|mackey)$/) return u[i]
    if (kind == "logistic_season")
        return clip(y * ((r - 0.15) * (1 - y) + 0.2 * sin(s) - 0.15 * p + 0.03 * normal()), 0.001, 1)
    if (kind ~ /^logistic|sugihara2/) return clip(y * (r - r * y - COUPLING[kind] * p), 0.001, 1)
    if (kind == "henon") return clip(1.4 - y * (i == 1 ? y : 0.7 * y + 0.3 * p) + 0.3 * at(i, 2), -2, 2)
    if (kind ~ /^var(_gaps|_replicates)?$/) return 0.6 * y + 0.4 * p + normal()
    if (kind == "var_season") return 0.6 * y + 0.4 * p + normal() + 2 * sin(s)
    if (kind == "var20") return 0.5 * y + 0.35 * p + normal()
    if (kind == "product")
        return 0.3 * y + normal() + (i == 3 ? 0.5 * at(1, 1) * at(2, 1) : i == 4 ? 0.4 * y * at(1, 2) : 0)
    if (kind == "threshold") return 0.5 * y + (parents[i] ? 0.7 * (abs(p) - 1) : 0) + normal()
    if (kind == "ar95") return 0.95 * y + normal()
    if (kind == "season") return 2 * sin(s) + 0.7 * sin(2 * s) + (hidden[i] = 0.5 * hidden[i] + normal())
    if (kind == "zeros") return rand() < 0.1 ? poisson(2) : 0
    if (kind == "rare") return rand() < 0.03 ? poisson(3) : 0
    # The further families.
    if (kind ~ /^(var_twoway|dense)$/) return 0.4 * y + 0.3 * p + normal()
    if (kind == "saturating") return 0.5 * y + tanh(2 * p) + normal()
    if (kind == "heavy_tails") return 0.5 * y + 0.35 * p + normal() / sqrt((normal() ^ 2 + normal() ^ 2 + normal() ^ 2) / 3)
    if (kind == "cycles") return 1.6 * y - 0.9 * at(i, 2) + 0.08 * p + normal()
    if (kind == "counts") return poisson(exp(1 + 0.4 * log(1 + y) + (parents[i] ? 0.35 * (log(1 + p) - 1.7) : 0)))
    if (kind == "ricker") return y * exp((r - 1) * (1 - y) - 0.2 * p + 0.1 * normal())
    if (kind == "blooms") return exp(0.5 * log(y) + 0.7 * sin(s) + 0.7 * normal() + (parents[i] ? 0.35 * log(p) : 0))
    if (kind == "walks") return y + normal()
    if (kind == "trends") return t * (r - 3.6) / 5 + (hidden[i] = 0.5 * hidden[i] + normal())
    if (kind == "volatile") return normal() * exp(i == 1 ? hidden[1] = 0.95 * hidden[1] + 0.2 * normal() : hidden[1])
    if (kind == "sites") return normal()
    print "no family " family >"/dev/stderr"
    exit 2
}

function write_run(    i, sum, squares, noise, line, place) {
    for (i = 1; i <= count; i++) {
        sum = squares = 0
        for (t = BURN + 1; t <= BURN + rows; t++) { sum += at(i, 0); squares += at(i, 0) ^ 2 }
        noise[i] = (run % 3 == 1 ? 0 : run % 3 == 2 ? 0.1 : 0.3) * sqrt(squares / rows - (sum / rows) ^ 2)
    }
    for (t = BURN + 1; t <= BURN + rows; t++) {
        place = t - BURN - 1
        if (kind == "sites" && place % span == 0)
            level = 2 * normal()
        line = run (span ? OFS int(place / span) : "")
        for (i = 1; i <= count; i++)
            line = line OFS (kind == "var_gaps" && rand() < 0.05 ? "NA" : at(i, 0) + level + noise[i] * normal())
        print line
    }
}

BEGIN {
    OFS = "\t"; CONVFMT = "%.12g"; PI = atan2(0, -1); BURN = 300
    COUPLING["logistic"] = 0.1; COUPLING["logistic_lag3"] = 0.3; COUPLING["logistic_twoway"] = 0.2
    COUPLING["sugihara2"] = 1
    kind = family
    sub(/^null_/, "", kind)
    if (!span)
        span = kind == "var_replicates" ? 6 : kind == "sites" ? 30 : 0
    srand(seed ? seed : 1)
    for (run = 1; run <= runs; run++) {
        wire()
        if (run == 1) {
            printf "run%s", span ? "\treplicate" : ""
            for (i = 1; i <= count; i++) printf "\ts%d", i
            print ""
        }
        for (i = 1; i <= count; i++) {
            first = start(i)
            for (t = -4; t <= 0; t++) x[t * 32 + i] = first
        }
        for (t = 1; t <= BURN + rows; t++) {
            if (kind ~ /^(lorenz|rossler|mackey)$/)
                flow()
            for (i = 1; i <= count; i++) x[t * 32 + i] = next_value(i)
        }
        write_run()
    }
}
