"""What the peers of the light tools leave to numpy and scipy."""

import numpy as np
from scipy.optimize import linear_sum_assignment

POINTS, HORIZON = 10, 7


def extend_lines(cases: np.ndarray, regions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are origins, once for each horizon, and their forecasts."""
    fit = np.linalg.pinv(np.vander(np.arange(POINTS), 2))
    weights = np.vander(np.arange(POINTS, POINTS + HORIZON), 2) @ fit
    forecasts = np.lib.stride_tricks.sliding_window_view(cases, POINTS) @ weights.T
    firsts = np.flatnonzero(regions[POINTS - 1 :] == regions[: 1 - POINTS])
    return np.repeat(firsts + POINTS - 1, HORIZON), forecasts[firsts].clip(min=0).ravel()


def match(bins: np.ndarray, labels: np.ndarray, clusters: np.ndarray) -> dict[str, list[float]]:
    shape = (bins.max() + 1, labels.max() + 1, clusters.max() + 1)
    cells = np.ravel_multi_index((bins, labels, clusters), shape)
    counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
    shares = {
        "accuracy": counts / counts.sum((1, 2), keepdims=True),
        "balanced_accuracy": counts / counts.sum(2, keepdims=True) / shape[1],
    }
    return {
        name: [table[linear_sum_assignment(table, maximize=True)].sum() for table in tables]
        for name, tables in shares.items()
    }
