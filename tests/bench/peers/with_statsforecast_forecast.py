"""AutoETS with a weekly season, timed on a share of the origins."""

import os
import time
from multiprocessing import get_context

import numpy as np
import pandas as pd
from statsforecast.models import AutoETS

EVERY, HORIZON = 300, 7
FIRST_ORIGIN = 6  # the row of covid-forecast's first
HISTORY = 112  # days; a fit to the whole history would be several times slower


def predict(history: np.ndarray) -> np.ndarray:
    return np.maximum(AutoETS(season_length=7).forecast(history, h=HORIZON)["mean"], 0)


def warm_up() -> None:
    predict(100 + 10 * np.random.default_rng(1).random(HISTORY))


def backtest() -> float:
    """Fits every 300th origin, a process per core, and returns the seconds for all of them."""
    table = pd.read_csv("input.tsv", sep="\t")
    cases = table["cases"].to_numpy(float)
    ages = table.groupby("region").cumcount().to_numpy()
    origins = np.flatnonzero(ages >= FIRST_ORIGIN)
    chosen = [row for row in origins[EVERY // 2 :: EVERY] if ages[row] >= 2 * HORIZON]
    histories = [cases[row - min(ages[row], HISTORY - 1) : row + 1] for row in chosen]
    with get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        start = time.perf_counter()
        forecasts = pool.map(predict, histories, chunksize=4)
        seconds = time.perf_counter() - start
    rows = []
    for row, forecast in zip(chosen, forecasts, strict=True):
        region, origin = table["region"][row], table["date"][row]
        for step, value in enumerate(forecast, 1):
            rows.append((region, origin, step, np.datetime64(origin) + step, 1, value))
    names = ["region", "origin", "horizon", "date", "days", "cases"]
    pd.DataFrame(rows, columns=names).to_csv("peer.tsv", sep="\t", index=False)
    return seconds * len(origins) / len(chosen)
