import numpy as np
import pandas as pd
from scipy.sparse import csgraph, csr_array


def replay() -> None:
    table = pd.read_csv("input.tsv", sep="\t", engine="pyarrow").drop_duplicates()
    ends, names = pd.factorize(table.to_numpy().ravel())
    nodes = len(names)
    sources, targets = ends[::2].astype(np.int32), ends[1::2].astype(np.int32)
    spacing = 0.05 * nodes
    checkpoints = np.floor(np.arange(1, len(table) / spacing) * spacing + 0.5).astype(int)
    rows = []
    for links in np.unique([*checkpoints, len(table)]):
        source, target = sources[:links], targets[:links]
        graph = csr_array((np.ones(links), (source, target)), shape=(nodes, nodes))
        backward = graph.T.tocsr()
        _, component = csgraph.connected_components(graph, connection="strong")
        sizes = np.bincount(component)[component]
        hub = sizes.argmax()
        reached, reaching = (
            len(csgraph.breadth_first_order(side, hub, return_predecessors=False))
            for side in (graph, backward)
        )
        giants = np.array([sizes[hub], reaching, reached, reaching + reached - sizes[hub]]) / nodes
        degrees = np.diff(backward.indptr)[source], np.diff(graph.indptr)[target]
        rows.append((links, *giants, np.corrcoef(*degrees)[0, 1]))
    columns = ["links", "gscc", "gin", "gout", "gbt", "assortativity"]
    pd.DataFrame(rows, columns=columns).to_csv("peer.tsv", sep="\t", index=False)
