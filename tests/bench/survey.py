"""Times each shape of input at three sizes, on one core and on two, and prints a table."""

import os
import statistics
import subprocess
from pathlib import Path

from case import Shape, chosen
from measure import measure, shell

WORK = Path("build/survey").resolve()
COLUMNS = "shape tiny_ms usual_1 usual_2 large_1 large_2 growth gain usual_mb large_1_mb large_2_mb"
TINY_RUNS = 5


def timed(command: str, size: int, threads: int, runs: int) -> tuple[float, float]:
    results = []
    for _ in range(runs):
        subprocess.run(["rm", "-rf", "out"], check=True)
        results.append(measure(shell(f"exec > /dev/null; {command}"), threads, {"N": str(size)}))
    seconds, megabytes = map(statistics.median, zip(*results, strict=True))
    return seconds, megabytes


def enter(shape: Shape, size: int) -> None:
    """Goes to the folder of that size, and makes its inputs unless it has them."""
    folder = WORK / shape.name / str(size)
    folder.mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    recipe = Path("recipe")
    if not recipe.exists() or recipe.read_text() != shape.prepare:
        subprocess.run(shell(shape.prepare), env=os.environ | {"N": str(size)}, check=True)
        recipe.write_text(shape.prepare)


def survey(shape: Shape) -> list[str]:
    runs = int(os.environ.get("RUNS", "1"))
    enter(shape, shape.tiny)
    tiny = timed(shape.command, shape.tiny, 2, TINY_RUNS)[0] - timed(":", 0, 2, TINY_RUNS)[0]
    results = []
    for size in (shape.usual, 10 * shape.usual):
        enter(shape, size)
        results += [timed(shape.command, size, threads, runs) for threads in (1, 2)]
    seconds, megabytes = zip(*results, strict=True)
    return [
        shape.name,
        f"{1000 * tiny:.1f}",
        *(f"{figure:.3f}" for figure in seconds),
        f"{seconds[2] / seconds[0]:.1f}",
        f"{seconds[2] / seconds[3]:.2f}",
        *(f"{megabytes[at]:.0f}" for at in (0, 2, 3)),
    ]


def main() -> None:
    shapes = chosen("shapes")
    print(*COLUMNS.split(), sep="\t", flush=True)
    for shape in shapes:
        print(*survey(shape), sep="\t", flush=True)


main()
