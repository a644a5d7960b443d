"""igraph's exact SIR. Its Python package leaves that out, so this calls the C library, 0.10."""

import ctypes

import numpy as np
import pandas as pd
from pyarrow import csv

LIBRARY = ctypes.CDLL("libigraph.so.3")


class Vector(ctypes.Structure):
    _fields_ = [(name, ctypes.c_void_p) for name in ("begin", "capacity", "end")]

    def view(self, kind: type) -> np.ndarray:
        return np.ctypeslib.as_array(
            (kind * ((self.end - self.begin) // 8)).from_address(self.begin)
        )


class Simulation(ctypes.Structure):
    _fields_ = [(name, Vector) for name in ("times", "susceptible", "infected", "recovered")]


def read_graph() -> ctypes.Array:
    """Arrow reads several times faster than igraph does."""
    table = csv.read_csv("input.tsv", parse_options=csv.ParseOptions(delimiter="\t"))
    nodes = int(max(np.nanmax(column.to_numpy()) for column in table.columns)) + 1
    ends = np.column_stack([column.to_numpy() for column in table.drop_null().columns])
    end = ends.ctypes.data + ends.nbytes
    graph = ctypes.create_string_buffer(1024)
    edges = Vector(ends.ctypes.data, end, end)
    LIBRARY.igraph_create(graph, ctypes.byref(edges), ctypes.c_int64(nodes), False)
    return graph


def outbreaks() -> None:
    with open("runs") as file:
        runs = int(file.read())
    graph = read_graph()
    results = (Vector * 2)()  # a vector of pointers, which also has a destructor
    LIBRARY.igraph_vector_ptr_init(results, ctypes.c_int64(0))
    one = ctypes.c_double(1)
    LIBRARY.igraph_sir(graph, one, one, ctypes.c_int64(runs), results)
    rows = []
    for address in results[0].view(ctypes.c_uint64):
        run = Simulation.from_address(int(address))
        size = run.recovered.view(ctypes.c_int64)[-1]
        peak = run.infected.view(ctypes.c_int64).max()
        rows.append((size, peak, run.times.view(ctypes.c_double)[-1]))
    table = pd.DataFrame(rows, columns=["final_size", "peak", "duration"])
    table.to_csv("peer.tsv", sep="\t", index=False)
