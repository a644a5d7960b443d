"""The tests' plain growth, timed on a share of the links. It takes no measures of the network."""

import subprocess


def estimate(nodes: int, stride: int) -> float:
    with open("edges.tsv") as edges, open("peer.tsv", "w") as chosen:
        command = ["./plain_growth", str(nodes), str(stride)]
        done = subprocess.run(
            command, stdin=edges, stdout=chosen, stderr=subprocess.PIPE, check=True
        )
    return float(done.stderr)


def paper_size() -> float:
    return estimate(100_000, 14_000)


def large() -> float:
    return estimate(1_000_000, 2_000_000)
