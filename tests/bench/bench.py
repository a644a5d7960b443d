"""Times each case against its peers, on one core and on two, and prints a table."""

import os
import statistics
import subprocess
import sys
from pathlib import Path

from case import REFERENCE, Case, chosen
from measure import measure, shell

HERE = Path(__file__).resolve().parent
WORK = Path("build/bench").resolve()
COLUMNS = "case peer threads seconds peer_seconds ratio target megabytes peer_megabytes"

# The tools tell malloc to keep freed memory, so the peers get the same favour.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


def pin_of(case: Case, peer: str) -> str:
    """The package and version that a peer such as with_pandas.clean is named after."""
    name = peer.split("_")[1].split(".")[0].replace("sklearn", "scikit-learn")
    return next((pin for pin in case.packages if pin.lower().startswith(f"{name}==")), name)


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
    return [case.name, pin_of(case, peer), str(threads), figures, memory]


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
    cases = chosen("cases")
    print(*COLUMNS.split(), sep="\t", flush=True)
    for case in cases:
        run(case)


main()
