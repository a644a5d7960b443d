"""odeint and MINPACK, which are quicker than solve_ivp and least_squares."""

import numpy as np
import pandas as pd
import polars as pl
from scipy.integrate import odeint
from scipy.optimize import curve_fit, leastsq

WEIGHTS = np.sqrt([1, 2, 1])


def slopes(state: np.ndarray, _: float, contact: float, gamma: float) -> tuple[float, float, float]:
    susceptible, infected, _recovered = state.tolist()
    cases = contact * susceptible * infected
    return -cases, cases - gamma * infected, gamma * infected


def residuals(rates: np.ndarray, times: np.ndarray, counts: np.ndarray) -> np.ndarray:
    beta, gamma = rates.tolist()
    model = odeint(slopes, counts[0], times, args=(beta / float(counts[0].sum()), gamma))
    return ((model - counts) * WEIGHTS).ravel()


def groups(columns: list[str]) -> list[np.ndarray]:
    table = pd.read_csv("input.tsv", sep="\t", engine="pyarrow")
    return np.split(table[columns].to_numpy(float), np.flatnonzero(np.diff(table["run"])) + 1)


def fit() -> None:
    """Every fit starts from the middle of the true rates, which sir-fit is not told."""
    rates = [
        leastsq(residuals, [0.6, 0.25], args=(rows[:, 0], rows[:, 1:]), epsfcn=1e-10)[0]
        for rows in groups(["time", "S", "I", "R"])
    ]
    pd.DataFrame(rates, columns=["beta", "gamma"]).to_csv("peer.tsv", sep="\t", index=False)


def predict() -> None:
    """A fit to days 6 to 15, from the same start, and the week after them."""
    forecasts = []
    for rows in groups(["time", "S", "I", "R"]):
        window = (rows[6:16, 0], rows[6:16, 1:])
        beta, gamma = leastsq(residuals, [0.6, 0.25], args=window, epsfcn=1e-10)[0].tolist()
        now = rows[15, 1:]
        forecasts.append(odeint(slopes, now, np.arange(8.0), args=(beta / now.sum(), gamma))[1:, 1])
    pl.DataFrame({"I": np.concatenate(forecasts)}).write_csv("peer.tsv", separator="\t")


def solve() -> None:
    times = np.arange(301.0)
    runs = [
        odeint(slopes, [0.99, 0.01, 0], times, args=(beta / 1000, 0.05)) for beta in range(1, 1001)
    ]
    table = pl.DataFrame(np.concatenate(runs), schema=["S", "I", "R"])
    table = table.with_columns(run=np.repeat(np.arange(1, 1001), 301), time=np.tile(times, 1000))
    table.write_csv("peer.tsv", separator="\t")


def density(x: np.ndarray, mu: float, sigma: float) -> np.ndarray:
    return np.exp(-0.5 * ((x - mu) / sigma) ** 2) / (sigma * 2.5066282746310002)


def gauss() -> None:
    fits = [curve_fit(density, *rows.T, p0=(0, 1))[0] for rows in groups(["x", "y"])]
    pd.DataFrame(fits, columns=["mu", "sigma"]).to_csv("peer.tsv", sep="\t", index=False)
