"""The tools whose work is light beside their text, against polars and pandas."""

from collections.abc import Callable

from case import Case, same_bytes, same_columns

PACKAGES = (
    "numpy==2.4.6",
    "scipy==1.17.1",
    "pandas==3.1.2",
    "pyarrow==27.0.0",
    "polars==2.2.0",
    "numba==0.68.1",
)


def counts(regions: int, days: int) -> str:
    return f"gen-cases --regions {regions} --days {days} | covid-clean -q > cases.tsv\n"


BACKTEST = "trend-predict -q --origins all cases.tsv > input.tsv"
PEOPLE = "cut -f 1 cases.tsv | uniq | sed '1s/$/\\tpopulation/; 1!s/$/\\t1e8/' > input.tsv"
QUANTILES = """covid-forecast -q --weekly --origins all cases.tsv |
    forecast-quantiles -q --truth cases.tsv > input.tsv"""
GRAPH = "gen-graph --model barabasi-albert --nodes 1e6 --links 2"
TIMED = "awk -v OFS='\\t' '{print $0, (NR > 1 ? int(rand() * 2000) : \"time\")}'"
CLUSTERS = """awk 'BEGIN {
    print "bin\\tlabel\\tcluster"
    for (i = 0; i < 2e6; i++) {
        label = int(rand() * 5)
        print int(i / 200) "\\t" label "\\t" (rand() < 0.5 ? label : int(rand() * 5))
    }
}' > input.tsv"""


def light(command: str, prepare: str, check: Callable[[], None]) -> Case:
    tool = command.split()[0]
    peers = tuple(f"with_{peer}_tables.{tool.replace('-', '_')}" for peer in ("pandas", "polars"))
    return Case(tool, prepare, f"{command} -q > ours.tsv", peers, PACKAGES, check, 2)


CASES = [
    light("covid-transform cases.tsv", counts(2000, 1000), same_columns("growth_average7_shift1")),
    light("covid-onset --population input.tsv cases.tsv", counts(2000, 1000) + PEOPLE, same_bytes),
    light("trend-predict --origins all cases.tsv", counts(200, 1000), same_columns("cases")),
    light(
        "forecast-score --truth cases.tsv input.tsv",
        counts(200, 1000) + BACKTEST,
        same_columns("mae", "mse"),
    ),
    light("hub-export --target cases input.tsv", counts(50, 400) + QUANTILES, same_bytes),
    light("onion-sample input.tsv", f"{GRAPH} | onion-decompose > input.tsv", same_bytes),
    light("cluster-score input.tsv", CLUSTERS, same_columns("accuracy", "balanced_accuracy")),
    Case(
        name="forecast-quantiles",
        prepare=counts(50, 400) + BACKTEST,
        ours="forecast-quantiles -q --method own --truth cases.tsv input.tsv > ours.tsv",
        peers=("with_numba_tables.forecast_quantiles",),
        packages=PACKAGES,
        check=same_columns("cases"),
        target=2,
    ),
    Case(
        name="time-percolate",
        prepare=f"{GRAPH} | {TIMED} > input.tsv",
        ours="time-percolate input.tsv > ours.tsv",
        peers=("with_numba_tables.time_percolate",),
        packages=PACKAGES,
        check=same_columns("giant", "susceptibility"),
        target=2,
    ),
]
