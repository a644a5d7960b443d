import os
from multiprocessing import get_context

import numpy as np
import pandas as pd
from reservoirpy.mat_gen import uniform
from reservoirpy.nodes import Reservoir, Ridge
from threadpoolctl import threadpool_limits

WINDOW, WASHOUT, TRAIN, HORIZON = 7, 10, 21, 7


def make_reservoir(nodes: int, input_scale: float, bias: float) -> Reservoir:
    random = np.random.default_rng(1)
    return Reservoir(
        nodes,
        sr=0.7,
        rc_connectivity=3 / nodes,
        Win=uniform,
        input_connectivity=1.0,
        input_scaling=input_scale,
        bias=random.uniform(-bias, bias, nodes),
        seed=1,
    )


def closed_loop(reservoir: Reservoir, readout: Ridge, state: np.ndarray, steps: int) -> list[float]:
    outputs = [readout.step(state)]
    while len(outputs) < steps:
        outputs.append(readout.step(reservoir.step(outputs[-1])))
    return [output[0] for output in outputs]


def backtest_region(region: str, series: pd.DataFrame) -> list[tuple]:
    """Ridge on weighted rows is far quicker than the library's recursive least squares."""
    reservoir = make_reservoir(500, 5.75, 0.1)
    reservoir.initialize(np.zeros((1, 1)))
    roots = np.sqrt(0.96 ** np.arange(TRAIN)[::-1])[:, None]
    dates = series["date"].tolist()
    z = series["cases"] + 1.0
    growth = ((z - z.shift(WINDOW)) / z.rolling(WINDOW).sum().shift()).to_numpy()[:, None]
    z = z.tolist()
    rows = []
    for origin in range(dates.index("2020-04-19"), dates.index("2020-11-05") + 1):
        inputs = growth[origin - WASHOUT - TRAIN : origin + 1]
        reservoir.reset()
        states = reservoir.run(inputs)
        readout = Ridge(1.0, fit_bias=False)
        readout.fit(states[WASHOUT:-1] * roots, inputs[WASHOUT + 1 :] * roots)
        recent = z[origin + 1 - WINDOW : origin + 1]
        for step, rate in enumerate(closed_loop(reservoir, readout, states[-1], HORIZON), 1):
            recent.append(max(rate * sum(recent[-WINDOW:]) + recent[-WINDOW], 1))
            rows.append((region, dates[origin], step, dates[origin + step], 1, recent[-1] - 1))
    return rows


def backtest() -> None:
    """A process per core. Threaded BLAS is several times slower on systems this small."""
    regions = pd.read_csv("input.tsv", sep="\t").groupby("region")
    with threadpool_limits(1), get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        rows = [row for part in pool.starmap(backtest_region, list(regions)) for row in part]
    names = ["region", "origin", "horizon", "date", "days", "cases"]
    pd.DataFrame(rows, columns=names).to_csv("peer.tsv", sep="\t", index=False)


def long_fit() -> None:
    values = pd.read_csv("input.tsv", sep="\t").to_numpy()
    inputs = (values - values.mean()) / values.std()
    reservoir = make_reservoir(2000, 0.5, 1.0)
    states = reservoir.run(inputs)
    readout = Ridge(1e-6, fit_bias=False).fit(states[100:-1], inputs[101:])
    forecast = np.array(closed_loop(reservoir, readout, states[-1], 20))
    pd.DataFrame({"x": forecast * values.std() + values.mean()}).to_csv("peer.tsv", index=False)
