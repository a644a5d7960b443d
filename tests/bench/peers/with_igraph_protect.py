import igraph
import numpy as np
import pyarrow as pa
from pyarrow import csv


def read() -> igraph.Graph:
    return igraph.Graph.Read_Edgelist("input.tsv", directed=False)


def write(**columns: np.ndarray) -> None:
    csv.write_csv(pa.table(columns), "peer.tsv", csv.WriteOptions(delimiter="\t"))


def write_ranks(scores: np.ndarray) -> None:
    order = np.argsort(-scores, kind="stable")
    write(node=order, score=scores[order])


def betweenness() -> None:
    write_ranks(np.array(read().betweenness()))


def eigenvector() -> None:
    vector = np.array(read().eigenvector_centrality())
    write_ranks(vector / np.linalg.norm(vector))


def rewire() -> None:
    graph = read()
    graph.rewire(10 * graph.ecount())
    ends = np.array(graph.get_edgelist())
    write(source=ends[:, 0], target=ends[:, 1])


def dismantle() -> None:
    """Adaptive betweenness in each component over the cap, then putting back what fits."""
    graph = read()
    graph.vs["node"] = range(graph.vcount())
    cap = graph.vcount() // 100
    removed, parts = [], [graph.copy()]
    while parts:
        part = parts.pop()
        node = int(np.argmax(part.betweenness()))
        removed.append(part.vs[node]["node"])
        part.delete_vertices(node)
        parts += part.decompose(minelements=cap + 1)
    present = set(range(graph.vcount())) - set(removed)
    for node in reversed(removed.copy()):
        if max(graph.subgraph(present | {node}).connected_components().sizes()) <= cap:
            present.add(node)
            removed.remove(node)
    write(node=np.array(removed))
