"""Loops in numba, with polars to read and write."""

import numpy as np
import polars as pl
from numba import njit, prange
from peers.plain_tables import HORIZON
from peers.with_polars_tables import scan

LEVELS = np.r_[0.01, 0.025, np.arange(1, 20) / 20, 0.975, 0.99]
FEWEST_ERRORS = 3


@njit
def root(parents: np.ndarray, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@njit
def follow(sources: np.ndarray, targets: np.ndarray, times: np.ndarray) -> np.ndarray:
    """It leaves out the second cluster."""
    nodes = max(sources.max(), targets.max()) + 1
    parents, sizes = np.arange(nodes).astype(np.int32), np.ones(nodes, np.int32)
    curve = np.zeros((times[-1] + 1, 2))
    giant, squares = 1, nodes
    for edge in range(len(times)):
        one, other = root(parents, sources[edge]), root(parents, targets[edge])
        if one != other:
            one, other = (one, other) if sizes[one] > sizes[other] else (other, one)
            squares += 2 * int(sizes[one]) * int(sizes[other])
            parents[other] = one
            sizes[one] += sizes[other]
            giant = max(giant, sizes[one])
        curve[times[edge], 0] = giant / nodes
        curve[times[edge], 1] = (squares - giant**2) / max(nodes - giant, 1)
    return curve


def time_percolate() -> None:
    table = scan("input.tsv").cast(pl.Int32).sort("time").collect()
    curve = follow(*(column.to_numpy(writable=True) for column in table))
    pl.DataFrame(curve, ["giant", "susceptibility"]).write_csv("peer.tsv", separator="\t")


@njit(parallel=True)
def spread(errors: np.ndarray) -> np.ndarray:
    """For each region, origin and horizon, the quantiles of past errors taken with both signs."""
    regions, origins, _ = errors.shape
    quantiles = np.zeros((regions, origins, HORIZON, len(LEVELS)))
    for region in prange(regions):
        for ahead in range(HORIZON):
            past = np.empty(2 * origins)
            count = 0
            for origin in range(ahead + 1, origins):
                error = errors[region, origin - ahead - 1, ahead]
                for value in (error, -error):
                    place = count
                    while place > 0 and past[place - 1] > value:
                        past[place] = past[place - 1]
                        place -= 1
                    past[place] = value
                    count += 1
                for i, level in enumerate(LEVELS):
                    rank, share = divmod(level * (count - 1), 1)
                    low, high = past[int(rank)], past[int(rank) + 1]
                    quantiles[region, origin, ahead, i] = low + share * (high - low)
    return quantiles


def forecast_quantiles() -> None:
    truth = scan("cases.tsv").rename({"cases": "truth"})
    table = (
        scan("input.tsv").join(truth, ["region", "date"], "left", maintain_order="left").collect()
    )
    shape = (table["region"].n_unique(), -1, HORIZON)
    cases = table["cases"].to_numpy().reshape(shape)
    quantiles = cases[..., None] + spread(table["truth"].to_numpy().reshape(shape) - cases)
    first = HORIZON + FEWEST_ERRORS - 1
    rows = np.arange(len(table)).reshape(shape)[:, first:].ravel()
    table.drop("cases", "truth")[np.repeat(rows, len(LEVELS))].with_columns(
        quantile=np.tile(LEVELS, len(rows)), cases=quantiles[:, first:].clip(min=0).ravel()
    ).write_csv("peer.tsv", separator="\t")


def warm_up() -> None:
    follow(*np.zeros((3, 1), np.int32))
    spread(np.zeros((1, 1, HORIZON)))
