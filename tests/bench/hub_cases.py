"""Replaying a forecast hub, and ranking its teams."""

from pathlib import Path

from case import REFERENCE, Case, expect_close, rows, same_columns

HUBS = REFERENCE / "data/hubs"
MAKE_HUB = Path(__file__).resolve().parent.parent / "forecast/make_hub.sh"


def similar_medians() -> None:
    """The methods differ, so only their sums over the regions are compared, a week ahead."""
    peer = [row for row in rows("peer.tsv") if row["horizon"] == "1" and row["quantile"] == "0.5"]
    wanted = (peer[0]["origin"], "1", "0.5")
    ours = [
        row
        for row in rows("ours.tsv")
        if (row["origin"], row["horizon"], row["quantile"]) == wanted
    ]
    total, theirs = (sum(float(row["value"]) for row in side) for side in (ours, peer))
    expect_close("next week's total", total, theirs, 0.2 * theirs)


CASES = [
    Case(
        name="hub-replay",
        prepare=f"cp '{HUBS}/covid/vintages.tsv' input.tsv\n"
        f"cp '{HUBS}/flu-library.tsv' library.tsv",
        ours="covid-forecast -q --quantiles --origins all "
        "--library library.tsv input.tsv > ours.tsv",
        peers=("with_lightgbm_hub.replay",),
        packages=("numpy==2.4.6", "scipy==1.17.1", "polars==2.2.0", "lightgbm==4.7.0"),
        check=similar_medians,
        target=50,
        needs="data/hubs/covid/vintages.tsv",
    ),
    Case(
        name="hub-rank",
        prepare=f"'{MAKE_HUB}' hub 52 28 40\n"
        "covid-clean -q hub/target-data/time-series.csv > cases.tsv",
        ours="hub-import --target 'wk inc hosp' hub/model-output | "
        "forecast-rank --truth cases.tsv --baseline Sample-baseline > ours.tsv",
        peers=("with_polars_hub.rank",),
        packages=("numpy==2.4.6", "polars==2.2.0"),
        check=same_columns(
            "tasks", "relative_wis", "log_relative_wis", "coverage_50", "coverage_95"
        ),
        target=2,
    ),
]
