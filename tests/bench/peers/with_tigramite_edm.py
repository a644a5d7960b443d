import numpy as np
from peers.edm_tables import read, write
from tigramite.data_processing import DataFrame
from tigramite.independence_tests.parcorr import ParCorr
from tigramite.pcmci import PCMCI


def pcmci() -> None:
    """With its quickest test, which is linear, and one level for choosing the conditions."""
    table = read()
    result = PCMCI(DataFrame(table.to_numpy()), ParCorr()).run_pcmci(
        tau_min=1, tau_max=5, pc_alpha=0.05, fdr_method="fdr_bh"
    )
    q = result["p_matrix"][:, :, 1:].min(axis=2)
    causes, effects = np.nonzero(~np.eye(len(q), dtype=bool))
    names = np.array(table.columns)
    link = np.where(q[causes, effects] <= 0.05, "yes", "no")
    write(cause=names[causes], effect=names[effects], link=link)
