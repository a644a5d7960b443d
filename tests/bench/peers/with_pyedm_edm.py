import pandas as pd
import pyEDM
from peers.edm_tables import DIMENSION, LIBRARY, SAMPLES, THREADS, read, sizes, write


def ccm() -> None:
    """It always maps both ways, which is twice our work."""
    table = read()
    result = pyEDM.CCM(
        pd.DataFrame({"time": range(len(table)), "x": table["x"], "y": table["y"]}),
        columns="x",
        target="y",
        libSizes=sizes(len(table)),
        sample=SAMPLES,
        E=DIMENSION,
        seed=1,
        parallel=THREADS > 1,
    )
    write(rho=result["x:y"].to_numpy())


def multiview() -> None:
    table = read()
    result = pyEDM.Multiview(
        pd.DataFrame({"time": range(len(table))} | table.to_dict(as_series=False)),
        columns=table.columns,
        target="x",
        lib=[1, LIBRARY],
        pred=[LIBRARY + 1, len(table) - 1],
        D=3,
        E=DIMENSION,
        numProcess=THREADS,
        kdWorkers=1,
    )
    write(predicted=result["Predictions"]["Predictions"].dropna().to_numpy())
