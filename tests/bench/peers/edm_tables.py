"""Reading and writing for the EDM peers, with polars as the quickest."""

import os

import numpy as np
import polars as pl

DIMENSION, SAMPLES, LIBRARY = 4, 100, 1000
THREADS = len(os.sched_getaffinity(0))


def read() -> pl.DataFrame:
    return pl.read_csv("input.tsv", separator="\t")


def write(**columns: np.ndarray | list[float]) -> None:
    pl.DataFrame(columns).write_csv("peer.tsv", separator="\t")


def lagged(series: np.ndarray) -> np.ndarray:
    return np.lib.stride_tricks.sliding_window_view(series, DIMENSION)[:, ::-1].copy()


def sizes(rows: int) -> list[int]:
    return list(range(rows // 10 - 1, rows, rows // 10 - 1))


def write_pairs(rho: np.ndarray) -> None:
    """Rows are causes, and columns effects."""
    causes, effects = np.nonzero(~np.eye(len(rho), dtype=bool))
    write(cause=causes, effect=effects, rho=rho[causes, effects])
