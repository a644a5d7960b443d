"""The sync-contagion model as a compiled loop, with its runs on threads."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

Indices = NDArray[np.int32]
COUPLING, NOISE, TRANSMISSION, RECOVERY, SEEDING = 0.5, 0.5236, 0.1, 0.01, 0.01
SUSCEPTIBLE, INFECTED, REMOVED = 0, 1, 2
MIXED = np.zeros(0, np.int32)


@njit(fastmath=True, nogil=True)
def simulate(
    random: np.random.Generator, agents: int, starts: Indices, neighbors: Indices
) -> tuple[float, float]:
    angles = np.zeros(agents, np.float32)
    status = np.zeros(agents, np.uint8)
    peak_infected, peak_cosine = 0.0, -1.0
    for time in range(-500, 1001):
        if time == 0:
            angles += np.float32(np.pi - np.arctan2(np.sin(angles).sum(), np.cos(angles).sum()))
            for i in range(agents):
                if random.random() < SEEDING:
                    status[i], angles[i] = INFECTED, NOISE * random.standard_normal()
        cosines, sines = np.cos(angles), np.sin(angles)
        infected = (status == INFECTED).astype(np.float32)
        x, y, share = cosines.sum() / agents, sines.sum() / agents, infected.sum() / agents
        lead = np.arctan2((sines * infected).sum(), (cosines * infected).sum())
        if time >= 0:
            peak_infected, peak_cosine = max(peak_infected, share), max(peak_cosine, x)
        for i in range(agents):
            if len(starts):
                x = y = share = 0.0
                for k in range(starts[i], starts[i + 1]):
                    j = neighbors[k]
                    x, y, share = x + cosines[j], y + sines[j], share + infected[j]
                scale = 1 / max(1, starts[i + 1] - starts[i])
                x, y, share = x * scale, y * scale, share * scale
            if status[i] == INFECTED:
                if random.random() < RECOVERY:
                    status[i] = REMOVED
            elif status[i] == SUSCEPTIBLE and share > 0 and random.random() < TRANSMISSION * share:
                widths = (angles[i] % (2 * np.pi) - np.pi) / (np.pi / 6)
                status[i] = INFECTED if random.random() > np.exp(-(widths**2) / 2) else REMOVED
            if status[i] != INFECTED:
                angle = angles[i] + COUPLING * (y * cosines[i] - x * sines[i])
            elif len(starts):
                x, y = infected[i] * cosines[i], infected[i] * sines[i]
                for k in range(starts[i], starts[i + 1]):
                    j = neighbors[k]
                    x, y = x + infected[j] * cosines[j], y + infected[j] * sines[j]
                angle = np.arctan2(y, x)
            else:
                angle = lead
            angles[i] = angle + NOISE * random.standard_normal()
    return peak_infected, peak_cosine


def warm_up() -> None:
    simulate(np.random.default_rng(0), 2, MIXED, MIXED)


def write_runs(agents: int, starts: Indices, neighbors: Indices) -> None:
    with ThreadPoolExecutor(int(os.environ["NUMBA_NUM_THREADS"])) as pool:
        streams = map(np.random.default_rng, range(8))
        peaks = list(pool.map(lambda random: simulate(random, agents, starts, neighbors), streams))
    table = pd.DataFrame(peaks, columns=["peak_infected", "peak_cosine"])
    table.to_csv("peer.tsv", sep="\t", index=False)


def mixed() -> None:
    write_runs(10_000, MIXED, MIXED)


def on_graph() -> None:
    ends = pd.read_csv("input.tsv", sep="\t").to_numpy(np.int32).T
    graph = csr_array((np.ones(2 * ends.shape[1]), (ends.ravel(), ends[::-1].ravel())))
    write_runs(graph.shape[0], graph.indptr, graph.indices)
