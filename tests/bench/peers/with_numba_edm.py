"""The repressilator as a compiled loop, a run to a thread."""

import numba
import numpy as np
from peers.edm_tables import write

STEP, BURN_IN, BETWEEN, GENES = 0.05, 20_000, 200, 9
ALPHA, BETA = (205.0, 151.0, 107.0), (1.9, 1.2, 0.9)
KAPPA, SECRETION = (6.0, 5.0, 5.0), (0.37, 0.52, 0.48)
NAMES = [f"{gene}_{ring}" for ring in ("D", "R1", "R2") for gene in "abc"]


@numba.njit(error_model="numpy", inline="always")
def slope(state: np.ndarray, change: np.ndarray) -> None:
    drive = (0.0, 0.4 * state[GENES], 0.3 * state[GENES + 2])
    for ring in range(3):
        at = 3 * ring
        a, b, c = state[GENES + at], state[GENES + at + 1], state[GENES + at + 2]
        signal, u = state[2 * GENES + ring], drive[ring]
        change[at] = -state[at] + ALPHA[ring] / (1 + c * c * c)
        change[at + 1] = -state[at + 1] + ALPHA[ring] / (1 + a * a * a + u * u * u)
        change[at + 2] = (
            -state[at + 2] + ALPHA[ring] / (1 + b * b * b) + KAPPA[ring] * signal / (1 + signal)
        )
        for gene in range(at, at + 3):
            change[GENES + gene] = BETA[ring] * (state[gene] - state[GENES + gene])
        change[2 * GENES + ring] = -3 * signal + SECRETION[ring] * b


@numba.njit(error_model="numpy")
def advance(state: np.ndarray, steps: int) -> None:
    slopes, trial = np.empty((4, 21)), np.empty(21)
    for _ in range(steps):
        slope(state, slopes[0])
        for stage in range(1, 4):
            for i in range(21):
                trial[i] = state[i] + (STEP / 2 if stage < 3 else STEP) * slopes[stage - 1, i]
            slope(trial, slopes[stage])
        for i in range(21):
            state[i] += (
                STEP / 6 * (slopes[0, i] + 2 * slopes[1, i] + 2 * slopes[2, i] + slopes[3, i])
            )


@numba.njit(parallel=True)
def simulate(runs: int, rows: int) -> np.ndarray:
    """The first run starts from the standard state. The others are nudged, and run on to part."""
    table = np.empty((GENES, runs, rows))
    for run in numba.prange(runs):
        state = np.zeros(21)
        for i in range(2 * GENES):
            state[i] = (i % 3 + 1) * (np.random.uniform(0.99, 1.01) if run else 1)
        advance(state, BURN_IN + (int(np.random.uniform(0.5, 1.5) * BURN_IN) if run else 0))
        for row in range(rows):
            advance(state, BETWEEN if row else 0)
            table[:, run, row] = state[:GENES]
    return table


def warm_up() -> None:
    simulate(1, 1)


def rings(runs: int, rows: int) -> None:
    table = simulate(runs, rows).reshape(GENES, -1)
    write(
        run=np.repeat(np.arange(1, runs + 1), rows),
        time=np.tile((BURN_IN + BETWEEN * np.arange(rows)) * STEP, runs),
        **dict(zip(NAMES, table, strict=True)),
    )


def one_run() -> None:
    rings(1, 10_000)


def many_runs() -> None:
    rings(32, 1000)
