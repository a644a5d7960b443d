"""The agents on a lattice as a compiled loop, a run to a thread."""

import numba
import numpy as np
import pandas as pd

SIDE, AGENTS, INFECTION, RECOVERY = 50, 1000, 0.5, 0.01
FREE, SUSCEPTIBLE, INFECTED, RECOVERED, WALL = range(5)


@numba.njit
def outbreak() -> tuple[int, int, int]:
    width = SIDE + 2
    grid = np.full((width, width), WALL, np.uint8)
    grid[1:-1, 1:-1] = FREE
    cells = grid.ravel()
    places = np.random.permutation(np.flatnonzero(cells == FREE))[:AGENTS]
    cells[places] = SUSCEPTIBLE
    cells[places[0]] = INFECTED
    directions = np.array([1, -1, width, -width])
    size, infected, peak, peak_time, time = 1, 1, 1, 0, 0
    while infected:
        for _ in range(AGENTS):
            choice = int(np.random.random() * 4 * AGENTS)
            here = places[choice >> 2]
            there = here + directions[choice & 3]
            mover = cells[here]
            if cells[there] == FREE:
                cells[here], cells[there] = FREE, mover
                places[choice >> 2] = here = there
            elif (
                mover == INFECTED and cells[there] == SUSCEPTIBLE and np.random.random() < INFECTION
            ):
                cells[there] = INFECTED
                size += 1
                infected += 1
            if mover == INFECTED and np.random.random() < RECOVERY:
                cells[here] = RECOVERED
                infected -= 1
        time += 1
        if infected > peak:
            peak, peak_time = infected, time
    return size, peak, peak_time


@numba.njit(parallel=True)
def outbreaks(runs: int) -> np.ndarray:
    rows = np.empty((runs, 3), np.int64)
    for run in numba.prange(runs):
        rows[run, 0], rows[run, 1], rows[run, 2] = outbreak()
    return rows


def warm_up() -> None:
    outbreaks(1)


def lattice() -> None:
    table = pd.DataFrame(outbreaks(200), columns=["final_size", "peak", "peak_time"])
    table.to_csv("peer.tsv", sep="\t", index=False)
