import networkit as nk
import numpy as np
from peers.with_igraph_protect import write_ranks


def read() -> nk.Graph:
    return nk.graphio.EdgeListReader("\t", 0).read("input.tsv")


def degree() -> None:
    write_ranks(np.array(nk.centrality.DegreeCentrality(read()).run().scores()))


def betweenness() -> None:
    write_ranks(np.array(nk.centrality.Betweenness(read()).run().scores()) / 2)


def rewire() -> None:
    graph = read()
    nk.randomization.EdgeSwitchingInPlace(graph, 10).run()
    nk.graphio.EdgeListWriter("\t", 0).write(graph, "edges.tsv")
    with open("peer.tsv", "w") as file, open("edges.tsv") as edges:
        file.write("source\ttarget\n" + edges.read())
