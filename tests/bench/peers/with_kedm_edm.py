import kedm
import numpy as np
from peers.edm_tables import DIMENSION, SAMPLES, read, sizes, write, write_pairs
from scipy.stats import wilcoxon


def smap() -> None:
    x = read()["x"].to_numpy()
    write(predicted=kedm.smap(x, x, E=DIMENSION, Tp=1, theta=2))


def ccm() -> None:
    x, y = read().to_numpy().T
    write(rho=kedm.ccm(x, y, lib_sizes=sizes(len(x)), sample=SAMPLES, E=DIMENSION, Tp=0, seed=1))


def pairs() -> None:
    values = read().to_numpy()
    write_pairs(kedm.xmap(values, [DIMENSION] * values.shape[1], Tp=0).T)


def standardized(values: np.ndarray) -> np.ndarray:
    return ((values - values.mean(axis=0)) / values.std(axis=0)).astype(np.float32)


def screen() -> None:
    table = read()
    values = standardized(table.to_numpy())
    random = np.random.default_rng(1)
    points = np.empty((len(values), 6), np.float32)
    differences = []
    for name in ("a_D", "b_R1"):
        target = values[:, table.columns.index(name)].copy()
        others = np.delete(values, table.columns.index(name), axis=1)
        estimates = np.empty((2, others.shape[1], 100, len(values)), np.float32)
        for draw in range(100):
            points[:, 1:] = standardized(others @ random.normal(size=(others.shape[1], 5)))
            for side, candidates in enumerate((others, random.permutation(others))):
                for index, candidate in enumerate(candidates.T):
                    points[:, 0] = candidate
                    estimates[side, index, draw] = kedm.simplex(
                        points, points, target=target, E=1, Tp=0
                    ).ravel()
        errors = np.sqrt(((estimates - target) ** 2).mean(axis=-1))
        differences.extend(errors[0] - errors[1])
    write(
        delta_nrmse=np.median(differences, axis=1),
        wilcoxon_p=wilcoxon(differences, axis=1, method="asymptotic").pvalue,
    )
