import os

import numpy as np
import pandas as pd
from openTSNE import TSNE, affinity
from sklearn.cluster import KMeans

CORES = len(os.sched_getaffinity(0))


def features() -> np.ndarray:
    return (
        pd.read_csv("input.tsv", sep="\t", engine="pyarrow").drop(columns="label").to_numpy(float)
    )


def embed() -> None:
    places = np.asarray(TSNE(n_jobs=CORES, random_state=1).fit(features()))
    table = pd.DataFrame(places, columns=["tsne1", "tsne2"])
    table["cluster"] = KMeans(2, n_init=10, random_state=1).fit_predict(places)
    table.to_csv("peer.tsv", sep="\t", index=False)


def divergences(*files: str) -> list[float]:
    """The sum over all pairs is estimated from those of at most 3,000 rows."""
    joint = affinity.PerplexityBasedNN(features(), method="exact", n_jobs=CORES).P.tocoo()
    weights = np.maximum(joint.data, 1e-300)
    results = []
    for file in files:
        x, y = pd.read_csv(file, sep="\t")[["tsne1", "tsne2"]].to_numpy().T
        some = range(0, len(x), len(x) // 3000 + 1)
        total = len(x) * np.mean(
            [(1 / (1 + (x - x[i]) ** 2 + (y - y[i]) ** 2)).sum() - 1 for i in some]
        )
        squares = (x[joint.row] - x[joint.col]) ** 2 + (y[joint.row] - y[joint.col]) ** 2
        results.append(float(np.sum(weights * np.log(weights * (1 + squares) * total))))
    return results
