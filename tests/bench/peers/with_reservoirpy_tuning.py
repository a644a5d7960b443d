"""Driven and tuned reservoirs. reservoirpy builds and drives them, and numpy does the rest."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from reservoirpy.mat_gen import uniform
from reservoirpy.nodes import Reservoir, Ridge
from scipy.linalg import LinAlgError, cho_factor, cho_solve

NODES, WASHOUT, STARTS, FREE_STEPS = 500, 100, 8, 200
RIDGES = (1e-9, 1e-7, 1e-5, 1e-3, 0.1, 10)
# Input scale, leak and radius, each with the rung from which the search starts.
LADDERS = (((0.04, 0.1, 0.25, 0.6, 1.5), 3), ((0.06, 0.12, 0.25, 0.5, 1), 3), ((0.4, 0.7, 0.95), 1))


def make_reservoir(input_scale: float, leak: float, radius: float) -> Reservoir:
    return Reservoir(
        NODES,
        lr=leak,
        sr=radius,
        rc_connectivity=3 / NODES,
        Win=uniform,
        input_connectivity=1.0,
        input_scaling=input_scale,
        bias=np.random.default_rng(1).uniform(-1, 1, NODES),
        seed=1,
    )


def solver(states: np.ndarray, rows: np.ndarray) -> Callable[[float], np.ndarray]:
    """One Gram matrix serves every ridge."""
    features = states[WASHOUT : len(rows) - 1]
    gram, right = features.T @ features, features.T @ rows[WASHOUT + 1 :]
    return lambda ridge: cho_solve(
        cho_factor(gram + ridge * np.eye(NODES), check_finite=False), right, check_finite=False
    )


def run_free(node: Reservoir, readout: np.ndarray, states: np.ndarray, steps: int) -> np.ndarray:
    """All starts advance together, a column each."""
    outputs = []
    for _ in range(steps):
        outputs.append(readout.T @ states)
        drive = node.W @ states + node.Win @ outputs[-1] + node.bias[:, None]
        states = (1 - node.lr) * states + node.lr * np.tanh(drive)
    return np.array(outputs)


def tuned() -> None:
    """The search of lib/forecast/esn_tune.h."""
    table = pd.read_csv("input.tsv", sep="\t").drop(columns="time")
    center, spread = table.mean().to_numpy(), table.std().to_numpy()
    rows = (table.to_numpy() - center) / spread
    fitted = len(rows) * 4 // 5
    starts = np.linspace(fitted, len(rows) - FREE_STEPS, STARTS).astype(int)
    truth = rows[starts + np.arange(FREE_STEPS)[:, None]].transpose(0, 2, 1)

    def judge(rungs: list[int], ridges: range) -> tuple[float, int, Reservoir, np.ndarray]:
        node = make_reservoir(
            *(ladder[rung] for (ladder, _), rung in zip(LADDERS, rungs, strict=True))
        )
        states = node.run(rows)
        solve, scores = solver(states, rows[:fitted]), [(np.inf, 0)]
        for ridge in ridges:
            try:
                readout = solve(RIDGES[ridge])
            except LinAlgError:
                continue
            outputs = run_free(node, readout, states[starts - 1].T, FREE_STEPS)
            free = np.log(np.minimum(((outputs - truth) ** 2).mean(1), 1)).mean()
            step = ((states[fitted - 1 : -1] @ readout - rows[fitted:]) ** 2).mean() ** 0.5
            scores.append((free + 10 * step, ridge))
        return *min(scores), node, states

    place = [start for _, start in LADDERS]
    best = judge(place, range(len(RIDGES)))
    for axis, (ladder, start) in enumerate(LADDERS):
        for way in (1, -1):
            while (way > 0 or place[axis] <= start) and 0 <= place[axis] + way < len(ladder):
                step = [rung + way * (i == axis) for i, rung in enumerate(place)]
                trial = judge(step, range(max(best[1] - 1, 0), min(best[1] + 2, len(RIDGES))))
                if trial[0] >= best[0]:
                    break
                place, best = step, trial
    _, ridge, node, states = best
    forecast = run_free(node, solver(states, rows)(RIDGES[ridge]), states[-1:].T, 50)[:, :, 0]
    forecast = pd.DataFrame(forecast * spread + center, columns=table.columns)
    forecast.to_csv("peer.tsv", sep="\t", index=False)


def origins() -> None:
    """It fits once, at the first origin, where we refit at each."""
    values = pd.read_csv("input.tsv", sep="\t").to_numpy()
    center, spread = values[:2000].mean(0), values[:2000].std(0)
    rows = (values - center) / spread
    states = make_reservoir(0.1, 1, 0.9).run(rows[:2299])
    readout = Ridge(1e-7, fit_bias=False).fit(states[WASHOUT:1999], rows[WASHOUT + 1 : 2000, 1:])
    forecast = readout.run(states[1999:])[:, 0] * spread[1] + center[1]
    pd.DataFrame({"y": forecast}).to_csv("peer.tsv", index=False)
