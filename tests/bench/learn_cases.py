"""t-SNE on tables of five sizes, k-means, the confusion scheme and the autoencoder."""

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


def no_looser_clusters() -> None:
    import pandas as pd

    table = pd.read_csv("input.tsv", sep="\t").drop(columns="label")
    ours, peer = (
        ((table - table.groupby(pd.Series(column(file, "cluster"))).transform("mean")) ** 2)
        .sum()
        .sum()
        for file in ("ours.tsv", "peer.tsv")
    )
    expect_close("inertia", max(ours, peer), peer, 0.01 * peer)


def no_larger_error() -> None:
    ours, peer = (statistics.mean(column(file, "error")) for file in ("ours.tsv", "peer.tsv"))
    expect_close("error", max(ours, peer), peer, 0.25 * peer)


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
    Case(
        name="kmeans",
        prepare=f"{TABLES} blobs 50000 20",
        ours="tsne-kmeans --cluster-on rows --clusters 20 input.tsv > ours.tsv",
        peers=("with_sklearn.kmeans",),
        packages=(*BASE, "scikit-learn==1.9.1", "polars==2.2.0"),
        check=no_looser_clusters,
        target=2,
    ),
    Case(
        name="larc-embed",
        prepare="gen-cases --regions 2 | covid-clean -q | covid-transform | "
        "esn-train --train 40 --origins all > input.tsv",
        ours="larc-embed input.tsv > ours.tsv",
        peers=("with_torch.embed_models",),
        packages=(*BASE, "torch==2.16.0"),
        check=no_larger_error,
        target=2,
    ),
]
