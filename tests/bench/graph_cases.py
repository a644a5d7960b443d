"""Generating, peeling, measuring and percolating graphs of a million nodes."""

import subprocess

from case import Case, column, expect_close, same_bytes

NETWORKIT = ("numpy==2.4.6", "pandas==3.1.2", "pyarrow==27.0.0", "networkit==11.3")
IGRAPH = (*NETWORKIT, "igraph==1.0.0")

# The peers' readers want no header. The awk program renames the nodes in a scattered order.
PREFERENTIAL = "gen-graph --model barabasi-albert --nodes 1e6 --links 5 | tail -n +2"
SCATTER = """awk -v OFS='\\t' '{print $1 * 611953 % 1000000, $2 * 611953 % 1000000}'"""
SHUFFLED = f"{PREFERENTIAL} | {SCATTER} | shuf --random-source=<(yes) > input.tsv"
MATRIX = """awk 'BEGIN {
    for (i = 1; i <= 9e6; i++) printf "%d%s", rand() < 0.01, i % 3000 ? "," : "\\n"
}' > input.csv"""
LOCAL = "gen-graph --model watts-strogatz --nodes 9e5 --degree 8 | tail -n +2 > input.tsv"


def measure(side: str, command: str) -> str:
    subprocess.run(f"{command} -q {side}.tsv > {side}-measured.tsv", shell=True, check=True)
    return f"{side}-measured.tsv"


def similar_graphs() -> None:
    ours, peer = measure("ours", "graph-stats"), measure("peer", "graph-stats")
    for name, share in (("edges", 0.01), ("degree_variance", 0.3)):
        expect_close(
            name, column(ours, name)[0], column(peer, name)[0], share * column(peer, name)[0]
        )
    expect_close("clustering", column(ours, "clustering")[0], column(peer, "clustering")[0], 0.01)


def same_cores() -> None:
    ours, peer = (
        dict(zip(column(file, "node"), column(file, "core"), strict=True))
        for file in ("ours.tsv", "peer.tsv")
    )
    if ours != peer:
        raise AssertionError("the core numbers differ")


def same_measures() -> None:
    for name in ("edges", "clustering", "assortativity", "eigenvector_variance", "components"):
        ours, peer = column("ours.tsv", name)[0], column("peer.tsv", name)[0]
        expect_close(name, ours, peer, 1e-5 * abs(peer))


def same_giant() -> None:
    """Ten sweeps differ most at the threshold, where one has a deviation of about 0.07."""
    for ours, peer in zip(column("ours.tsv", "giant"), column("peer.tsv", "giant"), strict=True):
        expect_close("giant", ours, peer, 0.15)


def generating(name: str, options: str, peer: str) -> Case:
    ours = f"gen-graph --nodes 1e6 {options} > ours.tsv"
    return Case(f"gen-{name}", "", ours, (peer,), IGRAPH, similar_graphs, target=3)


def peeling(name: str, prepare: str, target: float) -> Case:
    ours = "onion-decompose input.tsv > ours.tsv"
    return Case(
        f"onion-{name}", prepare, ours, ("with_networkit.cores",), NETWORKIT, same_cores, target
    )


CASES = [
    generating("barabasi", "--model barabasi-albert --links 5", "with_networkit.barabasi"),
    generating("watts", "--model watts-strogatz --degree 10", "with_networkit.watts"),
    generating("powerlaw", "--model powerlaw", "with_igraph.powerlaw"),
    peeling("shuffled", SHUFFLED, 2),
    peeling("local", LOCAL, 1.2),
    Case(
        name="graph-stats",
        prepare=SHUFFLED,
        ours="graph-stats input.tsv > ours.tsv",
        peers=("with_igraph.measures",),
        packages=IGRAPH,
        check=same_measures,
        target=2,
    ),
    Case(
        name="graph-import",
        prepare=MATRIX,
        ours="graph-import -q input.csv > ours.tsv",
        peers=("with_polars_matrix.edges",),
        packages=("numpy==2.4.6", "polars==2.2.0"),
        check=same_bytes,
        target=2,
    ),
    Case(
        name="bond-percolate",
        prepare="gen-graph --model lattice --side 1000 > input.tsv",
        ours="bond-percolate --runs 10 input.tsv > ours.tsv",
        peers=("with_cpyrcolate.sweeps",),
        packages=(*NETWORKIT, "cpyrcolate==0.1.0"),
        check=same_giant,
        target=2,
    ),
]
