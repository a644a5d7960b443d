"""Newman and Ziff over nodes. It follows only the largest cluster, which is less than we do."""

import numba
import numpy as np
import pandas as pd
from pyarrow import csv


@numba.njit
def root(links: np.ndarray, node: int) -> int:
    while links[node] >= 0:
        if links[links[node]] >= 0:
            links[node] = links[links[node]]
        node = links[node]
    return node


@numba.njit
def compress(ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    starts = np.zeros(ends.max() + 3, np.int64)
    for node in ends.ravel():
        starts[node + 2] += 1
    starts = np.cumsum(starts)
    neighbors = np.empty(ends.size, np.int32)
    for edge in range(len(ends)):
        for side in range(2):
            neighbors[starts[ends[edge, side] + 1]] = ends[edge, 1 - side]
            starts[ends[edge, side] + 1] += 1
    return starts[:-1], neighbors


@numba.njit
def sweep(starts: np.ndarray, neighbors: np.ndarray, sizes: np.ndarray) -> None:
    out = -len(starts)
    links = np.full(len(starts) - 1, out, np.int32)
    for turn, node in enumerate(np.random.permutation(len(links))):
        links[node], own = -1, node
        for neighbor in neighbors[starts[node] : starts[node + 1]]:
            other = own if links[neighbor] == out else root(links, neighbor)
            if other != own:
                own, other = (own, other) if links[own] <= links[other] else (other, own)
                links[own] += links[other]
                links[other] = own
        sizes[turn + 1] = max(sizes[turn], -links[own])


@numba.njit(parallel=True)
def giants(ends: np.ndarray, runs: int) -> np.ndarray:
    starts, neighbors = compress(ends)
    sizes = np.zeros((runs, len(starts)), np.int32)
    for run in numba.prange(runs):
        sweep(starts, neighbors, sizes[run])
    return sizes


def warm_up() -> None:
    giants(np.array([[0, 1], [1, 2]]), 1)


def sweeps() -> None:
    options = csv.ReadOptions(autogenerate_column_names=True), csv.ParseOptions(delimiter="\t")
    table = csv.read_csv("input.tsv", *options)
    sizes = giants(np.column_stack([column.to_numpy() for column in table.columns]), 10)
    nodes = sizes.shape[1] - 1
    giant = sizes[:, np.linspace(0, nodes, 101).astype(int)].mean(axis=0) / nodes
    pd.DataFrame({"giant": giant}).to_csv("peer.tsv", sep="\t", index=False)
