"""Times each case against its peers, on one core and on two, and prints a table."""

import importlib
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from case import REFERENCE, Case

HERE = Path(__file__).resolve().parent
WORK = Path("build/bench").resolve()
COLUMNS = "case peer threads seconds peer_seconds ratio target megabytes peer_megabytes"
THREAD_VARIABLES = ["OMP", "OPENBLAS", "MKL", "NUMBA"]

# The tools tell malloc to keep freed memory, so the peers get the same favour.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


def all_cases() -> list[Case]:
    files = sorted(HERE.glob("*_cases.py"))
    return [case for file in files for case in importlib.import_module(file.stem).CASES]


def shell(commands: str) -> list[str]:
    return ["bash", "-e", "-o", "pipefail", "-c", commands]


def measure(command: list[str], threads: int, settings: dict[str, str]) -> tuple[float, float]:
    """Seconds and the largest process's megabytes. A whole pipe shares the same few cores."""
    cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:threads]))
    limits = {f"{name}_NUM_THREADS": str(threads) for name in THREAD_VARIABLES}
    wrapper = ["taskset", "-c", cores, "time", "-f", "%M", "-o", "kilobytes"]
    start = time.perf_counter()
    subprocess.run(wrapper + command, env=os.environ | limits | settings, check=True)
    seconds = time.perf_counter() - start
    return seconds, int(Path("kilobytes").read_text()) / 1024


def compare(case: Case, peer: str, threads: int) -> list[str]:
    peer_command = [sys.executable, "-B", str(HERE / "peer.py"), peer]
    ours, theirs = [], []
    for _ in range(int(os.environ.get("RUNS", case.runs))):
        for result in ("ours.tsv", "peer.tsv"):
            Path(result).unlink(missing_ok=True)
        ours.append(measure(shell(case.ours), threads, {}))
        _, megabytes = measure(peer_command, threads, KEEP_MEMORY)
        theirs.append((float(Path("seconds").read_text()), megabytes))
    case.check()
    seconds, megabytes = map(statistics.median, zip(*ours, strict=True))
    peer_seconds, peer_megabytes = map(statistics.median, zip(*theirs, strict=True))
    target = case.target if peer == case.peers[0] else 2
    figures = f"{seconds:.3f} {peer_seconds:.3f} {peer_seconds / seconds:.1f} {target:g}"
    memory = f"{megabytes:.0f} {peer_megabytes:.0f}"
    return [case.name, peer.split("_")[1].split(".")[0], str(threads), figures, memory]


def run(case: Case) -> None:
    if case.needs and not (REFERENCE / case.needs).exists():
        print(f"skipping {case.name}: there is no {REFERENCE / case.needs}", file=sys.stderr)
        return
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *case.packages], check=True)
    folder = WORK / case.name
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    subprocess.run(shell(case.prepare), check=True)
    for peer in case.peers:
        for threads in map(int, os.environ.get("THREADS", "1 2").split()):
            print(*" ".join(compare(case, peer, threads)).split(), sep="\t", flush=True)


def main() -> None:
    cases = all_cases()
    wanted = tuple(name for word in sys.argv[1:] for name in word.split(","))
    for name in wanted:
        if not any(case.name.startswith(name) for case in cases):
            sys.exit(f"no case '{name}'; the cases are {', '.join(case.name for case in cases)}")
    print(*COLUMNS.split(), sep="\t", flush=True)
    for case in cases:
        if case.name.startswith(wanted or ""):
            run(case)


main()
