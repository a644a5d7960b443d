"""Times a command on so many cores."""

import os
import subprocess
import time
from pathlib import Path

THREAD_VARIABLES = ["OMP", "OPENBLAS", "MKL", "NUMBA"]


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
