import igraph
import numpy as np
import pandas as pd


def powerlaw() -> None:
    sizes = np.arange(2, 1001)
    weights = sizes**-2.5
    degrees = np.random.default_rng(1).choice(sizes, 1_000_000, p=weights / weights.sum())
    degrees[0] += degrees.sum() % 2
    graph = igraph.Graph.Degree_Sequence(degrees.tolist(), method="configuration")
    graph.simplify().write_edgelist("peer.tsv")


def measures() -> None:
    graph = igraph.Graph.Read_Edgelist("input.tsv", directed=False)
    if not graph.is_simple():
        graph.simplify()
    vector = np.array(graph.eigenvector_centrality())
    row = {
        "edges": graph.ecount(),
        "degree_variance": np.var(graph.degree()),
        "clustering": graph.transitivity_undirected(),
        "assortativity": graph.assortativity_degree(directed=False),
        "eigenvector_variance": np.var(vector / np.linalg.norm(vector)),
        "components": len(graph.connected_components()),
    }
    pd.DataFrame([row]).to_csv("peer.tsv", sep="\t", index=False)
