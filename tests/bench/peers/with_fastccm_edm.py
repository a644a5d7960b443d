import numpy as np
from fastccm import PairwiseCCM
from peers.edm_tables import DIMENSION, lagged, read, write, write_pairs


def warm_up() -> None:
    points = [np.random.default_rng(1).normal(size=(50, DIMENSION))]
    for method in ("simplex", "smap"):
        PairwiseCCM().score_matrix(points, method=method)


def smap() -> None:
    x = read()["x"].to_numpy()
    points = lagged(x)
    predicted = PairwiseCCM().predict_matrix(
        [points], [points[:, :1]], [points], tp=1, method="smap", theta=2
    )
    write(predicted=np.ravel(predicted))


def pairs() -> None:
    points = [lagged(series) for series in read().to_numpy().T]
    write_pairs(PairwiseCCM().score_matrix(points, [each[:, :1] for each in points])[0])
