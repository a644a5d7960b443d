from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from math import isqrt

import numpy as np
from peers.edm_tables import DIMENSION, LIBRARY, THREADS, lagged, read, write
from scipy.spatial import KDTree

View = tuple[tuple[int, int], ...]  # lags and columns


def simplex() -> None:
    x = read()["x"].to_numpy()
    points, targets = lagged(x), x[DIMENSION:]
    tree = KDTree(points[:-1], balanced_tree=False)
    order = np.append(tree.indices, len(targets))  # queries in the tree's order stay in the cache
    distances, rows = tree.query(points[order], DIMENSION + 2, workers=THREADS)
    distances[-1], rows[-1] = np.roll(distances[-1], 1), np.roll(rows[-1], 1)  # not in the library
    weights = np.exp(-distances[:, 1:] / distances[:, 1:2])
    weights /= weights.sum(axis=1, keepdims=True)
    values = targets[rows[:, 1:]]
    predicted, variance = np.empty((2, len(points)))
    predicted[order] = means = (weights * values).sum(axis=1)
    variance[order] = (weights * (values - means[:, None]) ** 2).sum(axis=1)
    start = np.arange(DIMENSION, len(x) + 1)
    observed = np.append(targets, np.nan)
    write(from_row=start, row=start + 1, observed=observed, predicted=predicted, variance=variance)


def estimate(points: np.ndarray, targets: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """It leaves one out if the queries are the points."""
    ranks = np.arange(1, points.shape[1] + 2) + (queries is points)
    distances, rows = KDTree(points, balanced_tree=False).query(queries, ranks)
    weights = np.exp(-distances / distances[:, :1])
    return (weights * targets[rows]).sum(axis=1) / weights.sum(axis=1)


def multiview() -> None:
    values = read().to_numpy()
    coordinates = [(lag, k) for lag in range(DIMENSION) for k in range(values.shape[1])]

    def points(view: View, first: int, end: int) -> np.ndarray:
        return np.column_stack([values[first - lag : end - lag, k] for lag, k in view])

    def library(view: View) -> tuple[np.ndarray, np.ndarray]:
        reach = view[-1][0]
        return points(view, reach, LIBRARY - 1), values[reach + 1 : LIBRARY, 0]

    def skill(view: View) -> float:
        own, targets = library(view)
        return np.corrcoef(estimate(own, targets, own), targets)[0, 1]

    def forecast(view: View) -> np.ndarray:
        return estimate(*library(view), points(view, LIBRARY, len(values) - 1))

    views = list(combinations(coordinates, 3))
    with ThreadPoolExecutor(THREADS) as threads:
        best = np.argsort(list(threads.map(skill, views)))[-isqrt(len(views)) :]
        write(predicted=np.mean(list(threads.map(forecast, [views[i] for i in best])), axis=0))


def select() -> None:
    """The least error of the first column's next row, from it and a subset of the others."""
    values = read().to_numpy()
    columns = (values[:-1] - values[:-1].mean(axis=0)) / values[:-1].std(axis=0)
    targets = values[1:, 0] / values[1:, 0].std()

    def error(subset: tuple[int, ...]) -> float:
        points = np.ascontiguousarray(columns[:, (0, *subset)])
        return np.sqrt(np.mean((estimate(points, targets, points) - targets) ** 2))

    subsets = combinations(range(1, values.shape[1]), DIMENSION)
    with ThreadPoolExecutor(THREADS) as threads:
        write(nrmse=[min(threads.map(error, subsets))])
