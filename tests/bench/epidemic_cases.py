"""Outbreaks on networks and on a lattice, fits, and the forecasters."""

import statistics
import subprocess
from collections.abc import Callable

from case import Case, column, expect_close

NUMERIC = ("numpy==2.4.6", "scipy==1.17.1", "pandas==3.1.2", "pyarrow==27.0.0", "polars==2.2.0")

OUTBREAKS = """
gen-graph -q --model poisson --nodes 5000 --degree 10 |
    sir-network --r0 1.5..3 --gamma 0.15..0.35 --initial 20 --runs 1000 --until 60 |
    cut -f 1-5 > input.tsv
"""

MIXED_OUTBREAKS = """
gen-outbreak --r0 2.2 --population 5000 --initial 20 --runs 1000 --until 60 | cut -f 1-5 > input.tsv
"""

DENSITIES = """
awk 'BEGIN {
    srand(1)
    print "run\\tx\\ty"
    for (run = 1; run <= 5000; run++) {
        mu = rand() - 0.5; sigma = 0.7 + 0.6 * rand()
        for (x = -4; x <= 4; x += 0.25) {
            y = exp(-((x - mu) / sigma) ^ 2 / 2) / sigma / 2.5066 + 0.05 * (rand() - 0.5)
            printf "%d\\t%g\\t%.4f\\n", run, x, y
        }
    }
}' > input.tsv
"""

SURVEILLANCE = """
gen-graph -q --model poisson --nodes 500..5000 --degree 4..12 --runs 200 > graphs.tsv
graph-stats graphs.tsv > features.tsv
sir-network --r0 1.2..2.3 --gamma 0.25..0.67 --initial 5 --runs 6 graphs.tsv > input.tsv
sir-network --r0 1.2..2.3 --gamma 0.25..0.67 --initial 5 --runs 6 --seed 2 graphs.tsv > test.tsv
"""

TRAIN = (
    "gru-train --validate 0 --features features.tsv "
    "--feature-columns nodes,edges,degree_mean,degree_variance"
)


def same_major_outbreaks(names: tuple[str, ...], tolerance: float) -> Callable[[], None]:
    def check() -> None:
        for name in names:
            ours, peer = (
                statistics.median(
                    value
                    for value, size in zip(
                        column(path, name), column(path, "final_size"), strict=True
                    )
                    if size > 500
                )
                for path in ("ours.tsv", "peer.tsv")
            )
            expect_close(name, ours, peer, tolerance * peer)

    return check


def same_values(names: tuple[str, ...], tolerance: float) -> Callable[[], None]:
    def check() -> None:
        for name in names:
            for ours, peer in zip(column("ours.tsv", name), column("peer.tsv", name), strict=True):
                expect_close(name, ours, peer, tolerance)

    return check


def same_densities() -> None:
    """Noise makes gauss-fit free the area in about one fit in 1,000, and scipy's stays 1."""
    areas = column("ours.tsv", "area")
    expect_close("share with area 1", areas.count(1) / len(areas), 1, 0.005)
    for name in ("mu", "sigma"):
        values = zip(areas, column("ours.tsv", name), column("peer.tsv", name), strict=True)
        for area, ours, peer in values:
            if area == 1:
                expect_close(name, ours, peer, 1e-4)


def same_median_rates() -> None:
    """The filter and least squares are different estimates, which agree in the middle."""
    for name in ("beta", "gamma"):
        ours, peer = (
            statistics.median(value for value in column(path, name) if value > 0)
            for path in ("ours.tsv", "peer.tsv")
        )
        expect_close(name, ours, peer, 0.02 * peer)


def same_test_errors() -> None:
    """They start from different weights and draw different batches, so they agree to 15%."""
    errors = []
    for side in ("ours", "peer"):
        command = (
            f"gru-predict -q --extrapolate --model {side}.tsv --features features.tsv "
            "--origins all test.tsv | "
            f"forecast-score -q --truth test.tsv --columns I --summary > {side}-scores.tsv"
        )
        subprocess.run(command, shell=True, check=True)
        errors.append(column(f"{side}-scores.tsv", "mse_mean")[-1])
    expect_close("mse", errors[0], errors[1], 0.15 * errors[1])


def network(nodes: str, runs: int) -> Case:
    """igraph starts from one case, and a quarter of its runs die out at once. Ours all take off."""
    return Case(
        name=f"sir-network-{nodes}",
        prepare=f"gen-graph -q --model poisson --nodes {nodes} --degree 5 > input.tsv; "
        f"echo {runs} > runs",
        ours=f"sir-network --rate 1 --initial 10 --runs {runs} --summary input.tsv > ours.tsv",
        peers=("with_igraph_epidemic.outbreaks",),
        packages=NUMERIC,
        check=same_major_outbreaks(("final_size", "peak"), 0.01),
        target=3,
    )


CASES = [
    network("1e4", 400),
    network("1e5", 40),
    network("1e6", 6),
    Case(
        name="sir-lattice",
        prepare="true",
        ours="sir-lattice --runs 200 --summary > ours.tsv",
        peers=("with_numba_epidemic.lattice",),
        packages=(*NUMERIC, "numba==0.68.1"),
        check=same_major_outbreaks(("final_size", "peak", "peak_time"), 0.1),
        target=2,
    ),
    Case(
        name="sir-solve",
        prepare="true",
        ours="sir-solve --beta 0.001:1:0.001 > ours.tsv",
        peers=("with_scipy_epidemic.solve",),
        packages=NUMERIC,
        check=same_values(("S", "I"), 1e-5),
        target=2,
    ),
    Case(
        name="sir-fit-squares",
        prepare=OUTBREAKS,
        ours="sir-fit --method levenberg-marquardt input.tsv > ours.tsv",
        peers=("with_scipy_epidemic.fit",),
        packages=NUMERIC,
        check=same_values(("beta", "gamma"), 1e-4),
        target=10,
    ),
    Case(
        name="sir-fit-filter",
        prepare=MIXED_OUTBREAKS,
        ours="sir-fit input.tsv > ours.tsv",
        peers=("with_scipy_epidemic.fit",),
        packages=NUMERIC,
        check=same_median_rates,
        target=3,
    ),
    Case(
        name="sir-predict",
        prepare=OUTBREAKS,
        ours="sir-predict --origins 15 input.tsv > ours.tsv",
        peers=("with_scipy_epidemic.predict",),
        packages=NUMERIC,
        check=same_values(("I",), 0.01),
        target=2,
    ),
    Case(
        name="gauss-fit",
        prepare=DENSITIES,
        ours="gauss-fit input.tsv > ours.tsv",
        peers=("with_scipy_epidemic.gauss",),
        packages=NUMERIC,
        check=same_densities,
        target=2,
    ),
    Case(
        name="gru-train",
        prepare=SURVEILLANCE,
        ours=f"{TRAIN} --steps 2000 input.tsv > ours.tsv",
        peers=("with_torch_epidemic.train",),
        packages=(*NUMERIC, "torch==2.16.0"),
        check=same_test_errors,
        target=3,
    ),
    Case(
        name="gru-predict",
        prepare=f"{SURVEILLANCE}{TRAIN} --steps 300 input.tsv > model.tsv",
        ours="gru-predict -q --extrapolate --model model.tsv --features features.tsv "
        "--origins all test.tsv > ours.tsv",
        peers=("with_torch_epidemic.predict",),
        packages=(*NUMERIC, "torch==2.16.0"),
        check=same_values(("time", "I"), 0.01),
        target=2,
    ),
]
