"""Quantile regression by boosted trees on the features of lib/forecast/panel.h.

It fits the middle vintage at three levels, and gives the time for all vintages and 23 levels. It
corrects no revisions, and repeats the week before where one is missing.
"""

import time

import lightgbm
import numpy as np
import polars as pl

LEVELS = (0.1, 0.5, 0.9)
WEEKS = 4


def read(path: str) -> pl.DataFrame:
    types = {"region": pl.String, "date": pl.Date, "value": pl.Float64}
    return pl.read_csv(path, separator="\t", schema_overrides=types, null_values="NA")


def widen(table: pl.DataFrame) -> pl.DataFrame:
    wide = table.pivot("region", index="date", values="value", aggregate_function="last")
    return wide.sort("date").fill_null(strategy="forward").fill_null(0)


def lag(values: np.ndarray, weeks: int) -> np.ndarray:
    return values[np.maximum(np.arange(len(values)) - weeks, 0)]


def describe(wide: pl.DataFrame, own: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The regions' sizes, their scaled values, and the features by week and region."""
    values = wide.drop("date").to_numpy()
    size = np.maximum(np.percentile(values, 95, axis=0), 1e-9)
    u = 2 * (values / size + 0.01) ** 0.125 - 1
    d = u - lag(u, 1)
    level, change = u.mean(axis=1, keepdims=True), d.mean(axis=1, keepdims=True)
    trend, odd = change + lag(change, 1), d - change
    noise = np.zeros_like(u)
    for t in range(1, len(u)):
        noise[t] = 0.9 * noise[t - 1] + 0.1 * np.abs(odd[t])
    n = np.log(noise + 0.005) + 3
    days = wide["date"].dt.ordinal_day().to_numpy().astype(float)[:, None]
    week = ((days - 182) % 365 - 177) / 7
    sine, cosine = np.sin(2 * np.pi * week / 52.18), np.cos(2 * np.pi * week / 52.18)
    features = [u, level, n, own, odd * n, lag(odd, 1) * n, trend * (level - 0.7)]
    features += [(d + lag(d, 1)) * (u - 0.7), *(lag(x, k) for x in (d, change) for k in range(4))]
    features += [sine, cosine, sine * cosine, cosine**2, trend * sine, trend * cosine]
    features += [np.maximum(0, 1 - np.abs(week - k)) * (level - 0.3) for k in range(-3, 4)]
    return size, u, np.stack(np.broadcast_arrays(*features), axis=-1)


def replay() -> float:
    table = read("input.tsv")
    library = describe(widen(read("library.tsv")), 0)
    vintages = table["as_of"].unique().sort()
    start = time.perf_counter()
    wide = widen(table.filter(pl.col("as_of") <= vintages[len(vintages) // 2]))
    size, u, features = own = describe(wide, 1)
    lines = ["origin\thorizon\tquantile\tvalue"]
    for ahead in range(1, WEEKS + 1):
        x = np.concatenate([f[:-ahead].reshape(-1, f.shape[-1]) for _, _, f in (own, library)])
        y = np.concatenate([(v[ahead:] - v[:-ahead]).ravel() for _, v, _ in (own, library)])
        data = lightgbm.Dataset(x, y, params={"verbose": -1})
        for level in LEVELS:
            model = lightgbm.train({"objective": "quantile", "alpha": level, "verbose": -1}, data)
            values = size * (((u[-1] + model.predict(features[-1]) + 1) / 2) ** 8 - 0.01)
            lines += [f"{wide['date'][-1]}\t{ahead}\t{level}\t{value}" for value in values]
    with open("peer.tsv", "w") as file:
        print(*lines, sep="\n", file=file)
    return (time.perf_counter() - start) * len(vintages) * 23 / len(LEVELS)
