"""Graphs with hubs, long names, long paths or many parts. N counts nodes, or graphs."""

from case import Shape

NAMED = 'awk -v OFS=\'\\t\' \'NR > 1 {$1 = "protein." $1 ".human"; $2 = "protein." $2 ".human"} 1\''
TIMED = "awk -v OFS='\\t' '{print $0, (NR > 1 ? int(rand() * %s) : \"time\")}'"

GRAPHS = {
    "names": (f"gen-graph --model barabasi-albert --nodes $N --links 4 | {NAMED}", 20, 50000),
    "hubs": (
        "gen-graph --model powerlaw --exponent 1.9 --nodes $N --max-degree $((N / 2))",
        20,
        30000,
    ),
    "dense": ("gen-graph --nodes 3000 --degree $N", 1, 100),
    "lattice": ('gen-graph --model lattice --side $(awk "BEGIN {print int($N ^ .5)}")', 25, 50000),
    "many": ("gen-graph --model watts-strogatz --nodes 20..40 --runs $N", 2, 5000),
}


def on_graphs(command: str, names: str, after: str = "cat", label: str = "") -> list[Shape]:
    tool = command.split()[0]
    return [
        Shape(f"{tool}/{name}{label}", f"{make} | {after} > in.tsv", f"{command} -q in.tsv", *sizes)
        for name, (make, *sizes) in GRAPHS.items()
        if name in names.split()
    ]


SHAPES = [
    Shape("gen-graph/hubs", "", GRAPHS["hubs"][0], 20, 50000),
    Shape("gen-graph/dense", "", "gen-graph --model regular --nodes 3000 --degree $N", 2, 100),
    Shape("gen-graph/many", "", GRAPHS["many"][0], 2, 20000),
    Shape("gen-graph/sparse", "", "gen-graph --nodes $N --degree 1.5", 20, 1000000),
    *on_graphs("graph-import", "names many"),
    *on_graphs("graph-stats", "names hubs dense lattice many"),
    *on_graphs("graph-stats --directed", "names", label="-directed"),
    *on_graphs("onion-decompose", "names hubs lattice many"),
    *on_graphs("onion-sample", "names many", "onion-decompose"),
    *on_graphs("bond-percolate --runs 10", "names hubs lattice many"),
    *on_graphs("time-percolate", "names many", TIMED % 20, "-ties"),
    *on_graphs("time-percolate", "hubs", TIMED % "1e9"),
    Shape(
        "bond-percolate/states",
        "gen-graph --model powerlaw --nodes $N > in.tsv\n"
        "onion-decompose in.tsv | onion-sample --spread 10 > bins.tsv",
        "bond-percolate --runs 10 --bins bins.tsv --steps 200 in.tsv",
        20,
        20000,
    ),
    Shape(
        "phasepipe-percolation/names",
        f"{GRAPHS['names'][0]} > in.tsv",
        "phasepipe percolation INPUT=in.tsv 2>&1",
        100,
        5000,
    ),
    Shape(
        "phasepipe-onset/ties",
        f"{GRAPHS['names'][0]} | {TIMED % 300} > in.tsv",
        "phasepipe onset INPUT=in.tsv 2>&1",
        100,
        20000,
    ),
]
