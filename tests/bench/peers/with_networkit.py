import networkit as nk
import numpy as np
import pyarrow as pa
from pyarrow import csv


def write(graph: nk.Graph) -> None:
    nk.graphio.EdgeListWriter("\t", 0).write(graph, "peer.tsv")


def barabasi() -> None:
    write(nk.generators.BarabasiAlbertGenerator(5, 1_000_000).generate())


def watts() -> None:
    write(nk.generators.WattsStrogatzGenerator(1_000_000, 5, 0.1).generate())


def cores() -> None:
    """Core numbers alone, which is less than the onion layers."""
    graph = nk.graphio.EdgeListReader("\t", 0).read("input.tsv")
    scores = np.array(nk.centrality.CoreDecomposition(graph).run().scores(), dtype=np.int64)
    table = pa.table({"node": np.arange(len(scores)), "core": scores})
    csv.write_csv(table, "peer.tsv", csv.WriteOptions(delimiter="\t"))
