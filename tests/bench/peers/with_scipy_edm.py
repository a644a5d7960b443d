import numpy as np
from peers.edm_tables import DIMENSION, THREADS, lagged, read, write
from scipy.spatial import KDTree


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
