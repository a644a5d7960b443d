import pandas as pd
import pyEDM
from peers.edm_tables import DIMENSION, SAMPLES, THREADS, read, sizes, write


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
