"""Ranking, rewiring, dismantling and the choices of nodes, on a heavy-tailed graph and a grid."""

from case import Shape

GRAPHS = {
    "heavy-tailed": "gen-graph --model powerlaw --nodes $N > input.tsv",
    "grid": 'gen-graph --model lattice --side $(awk "BEGIN { print int(sqrt($N)) }") > input.tsv',
}
COMMANDS = {
    "graph-rank --measure betweenness --samples 200": 20_000,
    "graph-rewire": 100_000,
    "graph-dismantle": 50_000,
    "site-percolate --summary": 100_000,
    "sir-trace --r0 2 --initial 10": 100_000,
    "sir-vaccinate --r0 2": 2_000,
    "sir-sentinels --r0 2": 2_000,
}

SHAPES = [
    Shape(f"{command.split()[0]}/{name}", prepare, f"{command} input.tsv", 100, usual)
    for command, usual in COMMANDS.items()
    for name, prepare in GRAPHS.items()
] + [
    Shape(f"phasepipe-protect/{name}", prepare, "phasepipe protect INPUT=input.tsv 2>&1", 100, 1000)
    for name, prepare in GRAPHS.items()
]
