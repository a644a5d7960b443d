"""Outbreaks and fits: one huge run or series, many short ones, hubs and long names."""

from case import Shape

NAMED_HUBS = """
gen-graph --model barabasi-albert --nodes $N --links 4 |
    awk 'NR > 1 { $0 = "participant-" $1 "\\tparticipant-" $2 } 1' > input.tsv
"""

OUTBREAKS = """
gen-graph -q --model poisson --nodes 1000 --degree 8 > graph.tsv
sir-network --r0 1.5..3 --gamma 0.2..0.5 --initial 10 --runs $N --until 40 graph.tsv > input.tsv
"""

LONG_OUTBREAK = """
gen-graph -q --model poisson --nodes 20000 --degree 8 > graph.tsv
every=$(awk "BEGIN { print 50 / $N }")
sir-network --r0 2 --gamma 0.25 --initial 50 --every $every --until 50 graph.tsv > input.tsv
"""

MODEL = "gru-train -q --steps 20 input.tsv > model.tsv"


def densities(groups: str, points: str) -> str:
    return f"""
    awk -v groups={groups} -v points={points} 'BEGIN {{
        srand(1)
        print "region\\tx\\ty"
        for (group = 0; group < groups; group++)
            for (i = 0; i < points; i++) {{
                x = 8 * rand() - 4
                y = exp(-x * x / 2) / 2.5066 + 0.05 * (rand() - 0.5)
                printf "district %d\\t%.3f\\t%.4f\\n", group, x, y
            }}
    }}' > input.tsv
    """


SHAPES = [
    Shape(
        "sir-network/named-hubs",
        NAMED_HUBS,
        "sir-network --rate 1 --initial 5 --summary input.tsv",
        20,
        100000,
    ),
    Shape(
        "sir-network/grid",
        'gen-graph --model lattice --side $(awk "BEGIN { print int(sqrt($N)) }") > input.tsv',
        "sir-network --rate 3 --initial 5 --runs 4 input.tsv",
        20,
        100000,
    ),
    Shape(
        "sir-network/many-graphs",
        "gen-graph -q --nodes 30 --runs $N > input.tsv",
        "sir-network --rate 1 --runs 5 input.tsv",
        1,
        5000,
    ),
    Shape(
        "sir-network/minor-outbreaks",
        "gen-graph -q --nodes 1000 > input.tsv",
        "sir-network --r0 0.7 --runs $N --summary input.tsv",
        1,
        100000,
    ),
    Shape(
        "sir-network/all-at-once",
        "gen-graph -q --nodes $N > input.tsv",
        "sir-network --rate 1e9 --initial 0.5 --runs 4 --summary input.tsv",
        20,
        100000,
    ),
    Shape(
        "sir-lattice/one-run",
        "",
        'sir-lattice --side $(awk "BEGIN { print int(sqrt(2.5 * $N)) }") --agents $N '
        "--initial 10 --sweeps 4",
        20,
        1000000,
    ),
    Shape("sir-lattice/many-runs", "", "sir-lattice --side 8 --agents 30 --runs $N", 1, 2000),
    Shape("gen-outbreak/one-run", "", "gen-outbreak --population $N --initial 20", 100, 500_000),
    Shape("gen-outbreak/many-runs", "", "gen-outbreak --population 1000 --runs $N", 1, 500),
    Shape("sir-solve/one-run", "", "sir-solve --until $N --beta 1e-4 --gamma 1e-5", 10, 400000),
    Shape("sir-fit/one-series", LONG_OUTBREAK, "sir-fit -q input.tsv", 20, 30000),
    Shape(
        "sir-fit/new-cases",
        OUTBREAKS,
        "sir-fit -q --new new --gamma 0.3 --population 1000 input.tsv",
        1,
        100,
    ),
    Shape(
        "sir-predict/one-series", LONG_OUTBREAK, "sir-predict -q --origins all input.tsv", 20, 1000
    ),
    Shape("sir-predict/many-series", OUTBREAKS, "sir-predict -q --origins 15 input.tsv", 1, 1000),
    Shape("gauss-fit/one-group", densities("1", "$N"), "gauss-fit input.tsv", 20, 100000),
    Shape("gauss-fit/small-groups", densities("$N", "8"), "gauss-fit input.tsv", 1, 3000),
    Shape(
        "gru-train/many-series",
        OUTBREAKS,
        "gru-train -q --steps $((N / 50 + 1)) input.tsv",
        1,
        3000,
    ),
    Shape(
        "gru-predict/one-series",
        LONG_OUTBREAK + MODEL,
        "gru-predict -q --model model.tsv --origins all input.tsv",
        40,
        20000,
    ),
    Shape(
        "gru-predict/many-series",
        OUTBREAKS + MODEL,
        "gru-predict -q --model model.tsv input.tsv",
        1,
        1000,
    ),
    Shape(
        "phasepipe-sir/many-series",
        OUTBREAKS,
        "phasepipe sir INPUT=input.tsv 2> log",
        1,
        200,
    ),
    Shape(
        "phasepipe-outbreak/named-hubs",
        NAMED_HUBS,
        "phasepipe outbreak INPUT=input.tsv 2> log",
        300,
        1000,
    ),
]
