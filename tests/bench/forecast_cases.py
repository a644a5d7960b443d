"""Cleaning case counts, the thesis's and the pooled backtest, and one long reservoir fit."""

import subprocess

from case import REFERENCE, Case, column, expect_close, rows

NUMERIC = ("numpy==2.4.6", "scipy==1.17.1", "pandas==3.1.2", "pyarrow==27.0.0")
RESERVOIRPY = (*NUMERIC, "reservoirpy==0.4.3", "threadpoolctl==3.6.0")
STATES = "data/cases/nyt-us-states.csv"

FIFTY_ONE = f"""
covid-clean -q '{REFERENCE / STATES}' |
    grep -vE '^(American Samoa|Guam|Northern|Puerto|Virgin Is)' > input.tsv
"""

# Totals in the New York Times's layout and order.
PUBLISHED = """
echo date,state,fips,cases,deaths > input.csv
gen-cases --regions 3000 --days 1000 --cumulative |
    awk -v OFS=, 'NR > 1 {print $2, $1, substr($1, 11), $3, int($3 / 80)}' |
    LC_ALL=C sort -s -t, -k1,1 >> input.csv
"""

MACKEY_GLASS = """
awk 'BEGIN {
    print "x"
    for (i = 0; i <= 170; i++) x[i] = 1.2
    for (i = 170; i < 206170; i++) {
        x[i + 1] = x[i] + 0.1 * (0.2 * x[i - 170] / (1 + x[i - 170] ^ 10) - 0.1 * x[i])
        if (i % 10 == 0 && i >= 5170) printf "%.12g\\n", x[i]
    }
}' > whole.tsv
head -n 20001 whole.tsv > input.tsv
"""


def same_but_for_repairs() -> None:
    """The peers take plain differences, and do not look for bad totals."""
    command = (
        "covid-clean -q --explain input.csv | paste - ours.tsv peer.tsv | awk -F '\\t' "
        "'$1 $2 $3 != $6 $7 $8 || $1 $2 != $9 $10 || ($3 != $11 && $4 !~ /bad|reset/) {exit 1}'"
    )
    subprocess.run(command, shell=True, check=True)


def same_median_errors() -> None:
    """The two draw different reservoirs, so their errors agree only to 10%."""
    for side in ("ours", "peer"):
        command = f"forecast-score --truth input.tsv --summary {side}.tsv > {side}-scores.tsv"
        subprocess.run(command, shell=True, check=True)
    for name in ("origins", "cumulative_error_median", "nmae_median"):
        ours, peer = (column(f"{side}-scores.tsv", name)[-1] for side in ("ours", "peer"))
        expect_close(name, ours, peer, 0 if name == "origins" else 0.1 * peer)


def no_worse_than_the_peer() -> None:
    """The methods differ, so compare their errors on the forecasts that the peer made."""
    command = (
        "forecast-score -q --truth input.tsv --summary --baseline peer.tsv ours.tsv > both.tsv"
    )
    subprocess.run(command, shell=True, check=True)
    overall = rows("both.tsv")[-1]
    if int(overall["common"]) < 100 or float(overall["nmae_ratio"]) > 1:
        raise AssertionError(f"too few forecasts in common, or a larger error: {overall}")


def both_follow_the_series() -> None:
    truth = column("whole.tsv", "x")[20000:20020]
    for side in ("ours", "peer"):
        for value, true in zip(column(f"{side}.tsv", "x"), truth, strict=True):
            expect_close(side, value, true, 0.01)


CASES = [
    Case(
        name="clean",
        prepare=PUBLISHED,
        ours="covid-clean -q input.csv > ours.tsv",
        peers=("with_pandas.clean", "with_polars.clean"),
        packages=(*NUMERIC, "polars==2.2.0"),
        check=same_but_for_repairs,
        target=3,
    ),
    Case(
        name="esn-backtest",
        prepare=FIFTY_ONE,
        ours="covid-transform input.tsv | esn-train --origins 2020-04-19:2020-11-05 | "
        "esn-predict | covid-transform --invert --history input.tsv > ours.tsv",
        peers=("with_reservoirpy.backtest",),
        packages=RESERVOIRPY,
        check=same_median_errors,
        target=30,
        needs=STATES,
    ),
    Case(
        name="pooled-backtest",
        prepare=FIFTY_ONE,
        ours="covid-forecast --origins all input.tsv > ours.tsv",
        peers=("with_statsforecast_forecast.backtest",),
        packages=(*NUMERIC, "statsforecast==2.0.1"),
        check=no_worse_than_the_peer,
        target=1000,
        needs=STATES,
    ),
    Case(
        name="esn-long",
        prepare=MACKEY_GLASS,
        ours="esn-train --nodes 2000 --ridge 1e-6 --input-scale 0.5 --leak 1 --radius 0.7 "
        "input.tsv | esn-predict --horizon 20 > ours.tsv",
        peers=("with_reservoirpy.long_fit",),
        packages=RESERVOIRPY,
        check=both_follow_the_series,
        target=2,
    ),
]
