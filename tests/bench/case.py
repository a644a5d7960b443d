"""What a benchmark case consists of. Each *_cases.py file lists some in CASES."""

import csv
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

REFERENCE = Path(os.environ.get("PHASEPIPE_REFERENCE", "../shared")).resolve()


@dataclass(frozen=True)
class Case:
    """Everything runs in the case's own folder."""

    name: str
    prepare: str  # shell commands that make the inputs
    ours: str  # shell commands that write ours.tsv
    peers: tuple[str, ...]  # modules of peers/ and their functions, which write peer.tsv
    packages: tuple[str, ...]
    check: Callable[[], None]  # raises unless the two files agree
    target: float  # against the first peer
    needs: str = ""  # a file under REFERENCE
    runs: int = 3


def rows(path: str) -> list[dict[str, str]]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def column(path: str, name: str) -> list[float]:
    return [float(row[name].replace("NA", "nan")) for row in rows(path)]


def expect_close(what: str, ours: float, theirs: float, tolerance: float) -> None:
    if not abs(ours - theirs) <= tolerance:
        raise AssertionError(f"{what}: {ours} and {theirs} differ by more than {tolerance}")


def same_bytes() -> None:
    if Path("ours.tsv").read_bytes() != Path("peer.tsv").read_bytes():
        raise AssertionError("ours.tsv and peer.tsv differ")
