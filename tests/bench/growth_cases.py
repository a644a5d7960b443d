"""Competitive growth, the replay of a network, and the sync-contagion model."""

import statistics
from pathlib import Path

from case import Case, column, expect_close

ROOT = Path(__file__).resolve().parents[2]
NUMERIC = ("numpy==2.4.6", "scipy==1.17.1", "pandas==3.1.2", "pyarrow==27.0.0")
NUMBA = (*NUMERIC, "numba==0.68.1")
SYNC = "sync-contagion --runs 8 --summary"


def same_links() -> None:
    chosen = [line.split() for line in Path("peer.tsv").read_text().splitlines()]
    if not chosen or any(row[1:3] != row[3:5] for row in chosen):
        raise AssertionError("the plain searches chose other links")


def same_curves() -> None:
    for name in ("links", "gscc", "gin", "gout", "gbt", "assortativity"):
        for ours, peer in zip(column("ours.tsv", name), column("peer.tsv", name), strict=True):
            expect_close(name, ours, peer, 1e-9)


def same_peaks() -> None:
    """The two draw different numbers, so their means agree only to four standard errors."""
    for name in ("peak_infected", "peak_cosine"):
        ours, peer = column("ours.tsv", name), column("peer.tsv", name)
        error = ((statistics.variance(ours) + statistics.variance(peer)) / len(ours)) ** 0.5
        expect_close(name, statistics.mean(ours), statistics.mean(peer), 4 * error)


def growth(name: str, nodes: str, peer: str, runs: int) -> Case:
    grow = f"grow-percolate --nodes {nodes} --rule structure --choices 2 --until 14"
    return Case(
        name=name,
        prepare=f"cc -O3 -D_GNU_SOURCE -fopenmp -I'{ROOT}/lib' -o plain_growth "
        f"'{ROOT}/tests/bench/plain_growth.c' '{ROOT}/lib/num/random.c' -lgsl -lm\n"
        f"{grow} --emit edges > edges.tsv; rm -f plain_seconds",
        ours=f"{grow} > ours.tsv",
        peers=(peer,),
        packages=NUMERIC,
        check=same_links,
        target=50,
        runs=runs,
    )


CASES = [
    growth("grow-1e5", "1e5", "with_plain_growth.paper_size", runs=3),
    growth("grow-1e6", "1e6", "with_plain_growth.large", runs=1),
    Case(
        name="grow-replay",
        prepare="gen-graph --directed --nodes 1e5 --degree 5 | tail -n +2 | awk 'NF == 2' | "
        "shuf --random-source=<(yes) | sed '1i source\\ttarget' > input.tsv",
        ours="grow-replay input.tsv > ours.tsv",
        peers=("with_scipy_growth.replay",),
        packages=NUMERIC,
        check=same_curves,
        target=2,
    ),
    Case(
        name="sync-mixed",
        prepare="",
        ours=f"{SYNC} --agents 1e4 > ours.tsv",
        peers=("with_numba_growth.mixed",),
        packages=NUMBA,
        check=same_peaks,
        target=5,
    ),
    Case(
        name="sync-graph",
        prepare="gen-graph --model watts-strogatz --nodes 4000 --degree 10 > input.tsv",
        ours=f"{SYNC} --graph input.tsv > ours.tsv",
        peers=("with_numba_growth.on_graph",),
        packages=NUMBA,
        check=same_peaks,
        target=2,
    ),
]
