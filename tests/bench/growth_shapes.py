"""Growth and crowds: one huge run or many small ones, hubs, long names and tied ages."""

from case import Shape

GROWN = "grow-percolate -q --rule random --emit edges"

# Sources are drawn so that a few regulate most of the genes.
REGULATORS = """
awk -v n=$N 'BEGIN {
    srand(1)
    print "source\\ttarget"
    print "gene\\tage_rank" > "ages.tsv"
    for (i = 0; i < 5 * n; i++)
        printf "ENSG%011d\\tENSG%011d\\n", n * rand() ^ 4, n * rand() ^ 2
    for (i = 0; i < n; i++)
        printf "ENSG%011d\\t%d\\n", i, 1 + 20 * rand() > "ages.tsv"
}' > input.tsv
"""

SHAPES = [
    Shape("grow-percolate/one-run", "", "grow-percolate --nodes $N", 100, 20000),
    Shape(
        "grow-percolate/hybrid",
        "",
        "grow-percolate --nodes $N --rule hybrid --choices 3",
        100,
        10000,
    ),
    Shape(
        "grow-percolate/hubs",
        "",
        "grow-percolate --nodes $N --rule sensitivity --choices 10",
        200,
        20000,
    ),
    Shape("grow-percolate/summary", "", "grow-percolate --nodes $N --summary", 100, 20000),
    Shape(
        "grow-percolate/motifs", "", "grow-percolate --nodes $N --rule random --motifs", 100, 10000
    ),
    Shape("grow-percolate/many-runs", "", "grow-percolate --nodes 100 --until 5 --runs $N", 1, 400),
    Shape("grow-percolate/edges", "", f"{GROWN} --nodes $N", 100, 100000),
    Shape(
        "grow-replay/one-graph",
        f"{GROWN} --nodes $N --until 5 | cut -f 2,3 > input.tsv",
        "grow-replay input.tsv",
        20,
        50000,
    ),
    Shape(
        "grow-replay/named-hubs", REGULATORS, "grow-replay -q --ages ages.tsv input.tsv", 20, 40000
    ),
    Shape(
        "grow-replay/every-link",
        f"{GROWN} --nodes $N --until 3 > input.tsv",
        "grow-replay --every 1e-9 input.tsv",
        20,
        20000,
    ),
    Shape(
        "grow-replay/many-graphs",
        f"{GROWN} --nodes 50 --until 3 --runs $N > input.tsv",
        "grow-replay input.tsv",
        1,
        1000,
    ),
    Shape("sync-contagion/one-crowd", "", "sync-contagion --agents $N", 20, 30000),
    Shape(
        "sync-contagion/small-crowds", "", "sync-contagion --agents 30 --runs $N --summary", 1, 200
    ),
    Shape(
        "sync-contagion/angles",
        "",
        "sync-contagion --agents 500 --runs $N --steps 200 --emit angles",
        1,
        30,
    ),
    Shape(
        "sync-contagion/hubs",
        "gen-graph --model barabasi-albert --nodes $N --links 3 > input.tsv",
        "sync-contagion --graph input.tsv",
        20,
        5000,
    ),
    Shape("phasepipe-growth/nodes", "", "phasepipe growth NODES=$N 2> log", 100, 1000),
    Shape(
        "phasepipe-sync/agents",
        "",
        "phasepipe sync AGENTS=$N MAP_AGENTS=$((N / 10)) 2> log",
        100,
        2000,
    ),
]
