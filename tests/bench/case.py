"""What is timed. Each *_cases.py file lists CASES with peers, and each *_shapes.py file SHAPES."""

import csv
import importlib
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


@dataclass(frozen=True)
class Shape:
    """An input of size $N, which is timed at `tiny`, at `usual` and at ten times that."""

    name: str  # starts with the name of the tool or pipeline
    prepare: str  # shell commands that make the inputs
    command: str  # writes to standard output, or to out/
    tiny: int
    usual: int


def chosen(kind: str) -> list[Any]:
    """The "cases" or "shapes" that start with a name on the command line; without one, all."""
    files = sorted(Path(__file__).parent.glob(f"*_{kind}.py"))
    modules = [importlib.import_module(file.stem) for file in files]
    every = [item for module in modules for item in getattr(module, kind.upper())]
    wanted = tuple(name for word in sys.argv[1:] for name in word.split(","))
    for name in wanted:
        if not any(item.name.startswith(name) for item in every):
            sys.exit(f"no '{name}'; the {kind} are {', '.join(item.name for item in every)}")
    return [item for item in every if item.name.startswith(wanted or "")]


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


def same_columns(*names: str, tolerance: float = 1e-9) -> Callable[[], None]:
    """A check that both files have these numbers, row by row, to a tolerance relative above 1."""

    def check() -> None:
        for name in names:
            for ours, peer in zip(column("ours.tsv", name), column("peer.tsv", name), strict=True):
                expect_close(name, ours, peer, tolerance * max(1, abs(peer)))

    return check
