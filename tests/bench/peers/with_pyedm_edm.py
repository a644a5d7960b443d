import pandas as pd
import pyEDM
from peers.edm_tables import DIMENSION, SAMPLES, THREADS, read, sizes, write


def frame() -> pd.DataFrame:
    table = read()
    return pd.DataFrame({"time": range(len(table)), "x": table["x"], "y": table["y"]})


def simplex() -> None:
    data = frame()
    rows = [1, len(data)]
    result = pyEDM.Simplex(data, columns="x", target="x", lib=rows, pred=rows, E=DIMENSION)
    names = {"observed": "Observations", "predicted": "Predictions", "variance": "Pred_Variance"}
    write(**{ours: result[theirs].to_numpy()[1:] for ours, theirs in names.items()})


def ccm() -> None:
    """It always maps both ways, which is twice our work."""
    data = frame()
    result = pyEDM.CCM(
        data,
        columns="x",
        target="y",
        libSizes=sizes(len(data)),
        sample=SAMPLES,
        E=DIMENSION,
        seed=1,
        parallel=THREADS > 1,
    )
    write(rho=result["x:y"].to_numpy())
