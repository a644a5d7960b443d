import numpy as np
import pandas as pd
from cpyrcolate import compute_percolation_single

RUNS = 10


def sweeps() -> None:
    """The largest cluster alone, at the nearest edge counts: the library has no second cluster."""
    edges = pd.read_csv("input.tsv", sep="\t", engine="pyarrow").to_numpy(np.int32)
    phi = np.linspace(0, 1, 101)
    giant = np.zeros(len(phi))
    for _ in range(RUNS):
        sweep = compute_percolation_single(edges)
        giant += sweep["max_cluster_size"][(phi * sweep["M"]).astype(int)] / sweep["N"] / RUNS
    pd.DataFrame({"phi": phi, "giant": giant}).to_csv("peer.tsv", sep="\t", index=False)
