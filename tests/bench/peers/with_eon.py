"""Epidemics on Networks: ten runs from 20 cases each, at the rate 0.2 times the weight."""

import random

import EoN
import networkx as nx
import pandas as pd

RUNS = range(10)


def read() -> nx.Graph:
    return nx.from_pandas_edgelist(pd.read_csv("input.tsv", sep="\t"), edge_attr="weight")


def start(graph: nx.Graph) -> dict[str, object]:
    return {"initial_infecteds": random.sample(list(graph), 20), "transmission_weight": "weight"}


def write_sizes(sizes: list[int]) -> None:
    pd.DataFrame({"final_size": sizes}).to_csv("peer.tsv", sep="\t", index=False)


def weighted() -> None:
    graph = read()
    write_sizes([EoN.fast_SIR(graph, 0.2, 1, **start(graph))[3][-1] for _ in RUNS])


def sis() -> None:
    graph = read()
    counts = (EoN.fast_SIS(graph, 0.2, 1, tmax=5, **start(graph))[2] for _ in RUNS)
    write_sizes([infected[0] + (infected[1:] > infected[:-1]).sum() for infected in counts])


def seir() -> None:
    """The fast route: a latent period of mean 2 delays a node's transmissions and its recovery."""
    graph = read()

    def delays(node: int, neighbors: list[int]) -> tuple[dict[int, float], float]:
        latent = random.expovariate(0.5)
        rates = {other: 0.2 * graph[node][other]["weight"] for other in neighbors}
        waits = {other: latent + random.expovariate(rate) for other, rate in rates.items()}
        return waits, latent + random.expovariate(1)

    firsts = (random.sample(list(graph), 20) for _ in RUNS)
    runs = (
        EoN.fast_nonMarkov_SIR(graph, trans_and_rec_time_fxn=delays, initial_infecteds=first)
        for first in firsts
    )
    write_sizes([run[3][-1] for run in runs])


def trace() -> None:
    graph = read()
    runs = (EoN.fast_SIR(graph, 0.2, 1, return_full_data=True, **start(graph)) for _ in RUNS)
    cases = [(number, *case) for number, run in enumerate(runs) for case in run.transmissions()]
    table = pd.DataFrame(cases, columns=["run", "time", "infector", "node"])
    table.to_csv("peer.tsv", sep="\t", index=False)
