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


@numba.njit(parallel=True)
def giants(ends: np.ndarray, runs: int) -> np.ndarray:
    nodes = ends.max() + 1
    starts = np.zeros(nodes + 2, np.int32)
    for node in ends.ravel():
        starts[node + 2] += 1
    starts = np.cumsum(starts)
    neighbors = np.empty(ends.size, np.int32)
    for one, other in ends:
        neighbors[starts[one + 1]], neighbors[starts[other + 1]] = other, one
        starts[one + 1] += 1
        starts[other + 1] += 1
    sizes = np.zeros((runs, nodes + 1), np.int32)
    for run in numba.prange(runs):
        out = -nodes - 1
        links = np.full(nodes, out, np.int32)
        for turn, node in enumerate(np.random.permutation(nodes)):
            links[node], own = -1, node
            for neighbor in neighbors[starts[node] : starts[node + 1]]:
                if links[neighbor] != out and (other := root(links, neighbor)) != own:
                    own, other = (own, other) if links[own] <= links[other] else (other, own)
                    links[own] += links[other]
                    links[other] = own
            sizes[run, turn + 1] = max(sizes[run, turn], -links[own])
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
