"""t-SNE on tables of five sizes, and the confusion scheme."""

import statistics
import sys
from pathlib import Path

from case import Case, column, expect_close

BASE = ("numpy==2.4.6", "pandas==3.1.2", "pyarrow==27.0.0")
OPENTSNE = (*BASE, "scikit-learn==1.9.1", "openTSNE==1.0.4")
TABLES = f"'{sys.executable}' '{Path(__file__).resolve().parent / 'learn_tables.py'}'"


def states(side: int, size: int, steps: int) -> str:
    return f"""
gen-graph --model lattice --side {side} > graph.tsv
onion-decompose graph.tsv | onion-sample --size {size} --first 1 > core.tsv
bond-percolate --bins core.tsv --steps {steps} graph.tsv | cut -f 2- > input.tsv
"""


def no_worse_divergence() -> None:
    """One function scores both maps, against openTSNE's own input similarities."""
    from peers.with_opentsne import divergences

    ours, peer = divergences("ours.tsv", "peer.tsv")
    print(f"divergence: ours {ours:.4f}, openTSNE's {peer:.4f}", file=sys.stderr)
    expect_close("divergence", max(ours, peer), peer, 0.02 * peer)


def same_curve() -> None:
    pairs = zip(column("ours.tsv", "accuracy"), column("peer.tsv", "accuracy"), strict=True)
    expect_close("mean gap", statistics.mean(abs(ours - peer) for ours, peer in pairs), 0, 0.01)


def embedding(name: str, prepare: str, target: float, runs: int = 3) -> Case:
    ours = "tsne-kmeans input.tsv > ours.tsv"
    peers = ("with_opentsne.embed",)
    return Case(
        f"tsne-{name}", prepare, ours, peers, OPENTSNE, no_worse_divergence, target, runs=runs
    )


CASES = [
    embedding("200x20", f"{TABLES} blobs 200 20", 5),
    embedding("1100x10", f"{TABLES} blobs 1100 10", 5),
    embedding("digits", f"{TABLES} digits", 5),
    embedding("10000x50", f"{TABLES} blobs 10000 50", 2),
    embedding("70000x50", f"{TABLES} blobs 70000 50", 2, runs=1),
    Case(
        name="confusion",
        prepare=states(32, 10, 1100),
        ours="confusion-score input.tsv > ours.tsv",
        peers=("with_torch.confusion",),
        packages=(*BASE, "torch==2.16.0"),
        check=same_curve,
        target=4,
    ),
]
