"""Ranking, rewiring, dismantling and site percolation, and outbreaks on weighted networks."""

import statistics
from collections import Counter

from case import REFERENCE, Case, column, expect_close, rows

TABLES = ("numpy==2.4.6", "pandas==3.1.2", "pyarrow==27.0.0")
GRAPHS = (*TABLES, "networkit==11.3", "igraph==1.0.0")
EON = (*TABLES, "EoN==2.0", "networkx==3.6.1")

POWER_GRID = "data/networks/out.opsahl-powergrid"
CONTACTS = """
gen-graph -q --model poisson --nodes 2e4 --degree 8 |
    awk -v OFS='\\t' 'NF == 2 { print $1, $2, NR == 1 ? "weight" : 1 + NR % 5 }' > input.tsv
"""
OUTBREAK = "--weight weight --rate 0.2 --initial 20 --runs 10 input.tsv > ours.tsv"


def preferential(nodes: str) -> str:
    return f"gen-graph --model barabasi-albert --nodes {nodes} --links 3 | tail -n +2 > input.tsv"


def same_scores() -> None:
    ours, peer = (
        dict(zip(column(file, "node"), column(file, "score"), strict=True))
        for file in ("ours.tsv", "peer.tsv")
    )
    for node, score in peer.items():
        expect_close("score", ours[node], score, 1e-6 * max(1, score))


def same_degrees() -> None:
    ours, peer = (
        Counter(column(file, "source") + column(file, "target"))
        for file in ("ours.tsv", "peer.tsv")
    )
    if ours != peer:
        raise AssertionError("the degrees differ")


def smaller_set() -> None:
    if len(rows("ours.tsv")) >= len(rows("peer.tsv")):
        raise AssertionError("our set is not the smaller")


def same_giant() -> None:
    for ours, peer in zip(column("ours.tsv", "giant"), column("peer.tsv", "giant"), strict=True):
        expect_close("giant", ours, peer, 0.01)


def same_mean_size() -> None:
    ours, peer = (statistics.mean(column(file, "final_size")) for file in ("ours.tsv", "peer.tsv"))
    expect_close("final_size", ours, peer, 0.02 * peer)


def same_infections() -> None:
    ours, peer = (column(file, "time") for file in ("ours.tsv", "peer.tsv"))
    expect_close("infections", len(ours), len(peer), 0.02 * len(peer))
    expect_close("time", statistics.median(ours), statistics.median(peer), 0.15)


def ranking(measure: str, nodes: str, *peers: str) -> Case:
    ours = f"graph-rank --measure {measure} input.tsv > ours.tsv"
    return Case(f"graph-rank-{measure}", preferential(nodes), ours, peers, GRAPHS, same_scores, 2)


def spreading(name: str, options: str) -> Case:
    ours = f"sir-network --summary {options} {OUTBREAK}"
    peers = (f"with_eon.{name}",)
    return Case(f"sir-network-{name}", CONTACTS, ours, peers, EON, same_mean_size, 50, runs=1)


CASES = [
    ranking("degree", "1e6", "with_networkit_protect.degree"),
    ranking(
        "betweenness",
        "5000",
        "with_igraph_protect.betweenness",
        "with_networkit_protect.betweenness",
    ),
    ranking("eigenvector", "2e5", "with_igraph_protect.eigenvector"),
    Case(
        name="graph-rewire",
        prepare=preferential("1e5"),
        ours="graph-rewire input.tsv > ours.tsv",
        peers=("with_networkit_protect.rewire", "with_igraph_protect.rewire"),
        packages=GRAPHS,
        check=same_degrees,
        target=2,
    ),
    Case(
        name="graph-dismantle",
        prepare=f"awk '!/%/ {{print $1 - 1, $2 - 1}}' '{REFERENCE / POWER_GRID}' > input.tsv",
        ours="graph-dismantle input.tsv > ours.tsv",
        peers=("with_igraph_protect.dismantle",),
        packages=GRAPHS,
        check=smaller_set,
        target=30,
        needs=POWER_GRID,
        runs=1,
    ),
    Case(
        name="site-percolate",
        prepare=preferential("2e5"),
        ours="site-percolate --runs 10 input.tsv > ours.tsv",
        peers=("with_numba_protect.sweeps",),
        packages=(*TABLES, "numba==0.68.1"),
        check=same_giant,
        target=2,
    ),
    spreading("weighted", ""),
    spreading("sis", "--waning inf --until 5"),
    spreading("seir", "--latent 2"),
    Case(
        name="sir-trace",
        prepare=CONTACTS,
        ours=f"sir-trace {OUTBREAK}",
        peers=("with_eon.trace",),
        packages=EON,
        check=same_infections,
        target=50,
        runs=1,
    ),
]
