"""The tests' plain growth, timed on a share of the links. It takes no measures of the network."""

import shutil
import subprocess
from pathlib import Path


def estimate(nodes: int, stride: int) -> float:
    """It has one thread, and following the links takes long, so one run serves the whole case."""
    seconds = Path("plain_seconds")
    if not seconds.exists():
        with open("edges.tsv") as edges, open("plain.tsv", "w") as chosen:
            command = ["./plain_growth", str(nodes), str(stride)]
            done = subprocess.run(
                command, stdin=edges, stdout=chosen, stderr=subprocess.PIPE, check=True
            )
        seconds.write_bytes(done.stderr)
    shutil.copy("plain.tsv", "peer.tsv")
    return float(seconds.read_text())


def paper_size() -> float:
    return estimate(100_000, 14_000)


def large() -> float:
    return estimate(1_000_000, 2_000_000)
