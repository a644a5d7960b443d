"""These trust the input to be complete and in order, which the tools check."""

import numpy as np
import polars as pl
from peers.plain_tables import HORIZON, extend_lines, match

TYPES = {"region": pl.Categorical, "date": pl.Date, "origin": pl.Date}


def scan(path: str) -> pl.LazyFrame:
    with open(path) as file:
        types = {name: TYPES[name] for name in file.readline().split() if name in TYPES}
    return pl.scan_csv(path, separator="\t", schema_overrides=types)


def covid_transform() -> None:
    z = pl.col("cases") + 1
    growth = ((z - z.shift(7)) / z.shift().rolling_sum(7)).alias("growth_average7_shift1")
    whole = (pl.col("region") == pl.col("region").shift(7)).alias("whole")
    table = scan("cases.tsv").select("region", "date", growth, whole)
    table.filter("whole").drop("whole").sink_csv("peer.tsv", separator="\t")


def covid_onset() -> None:
    limit = 1e-4 * pl.col("population").first()
    onset = pl.col("date").filter(pl.col("cases").cum_sum() > limit).first()
    table = scan("cases.tsv").join(scan("input.tsv"), on="region", maintain_order="left")
    table = table.group_by(node="region", maintain_order=True).agg(time=onset)
    table.sink_csv("peer.tsv", separator="\t", null_value="NA")


def trend_predict() -> None:
    table = scan("cases.tsv").collect()
    regions = table["region"].to_physical().to_numpy()
    rows, cases = extend_lines(table["cases"].to_numpy().astype(float), regions)
    horizon = np.tile(np.arange(1, HORIZON + 1, dtype=np.int32), len(rows) // HORIZON)
    table = table[rows].select("region", origin="date", horizon=horizon)
    date = (pl.col("origin").to_physical() + pl.col("horizon")).cast(pl.Date)
    table.with_columns(date=date, days=1, cases=cases).write_csv("peer.tsv", separator="\t")


def forecast_score() -> None:
    truth = scan("cases.tsv").rename({"cases": "truth"})
    table = scan("input.tsv").join(truth, on=["region", "date"], maintain_order="left")
    error, total = pl.col("cases") - pl.col("truth"), pl.col("truth").sum()
    table = table.group_by("region", "origin", maintain_order=True).agg(
        n=pl.len(),
        cumulative_error=error.sum().abs() / total,
        nmae=error.abs().sum() / total,
        mae=error.abs().mean(),
        mse=(error * error).mean(),
    )
    table.filter(pl.col("n") == HORIZON).sink_csv("peer.tsv", separator="\t")


def hub_export() -> None:
    table = scan("input.tsv").filter(pl.col("origin").dt.weekday() == 6).collect()
    table.filter(pl.col("origin") == pl.col("origin").max()).select(
        reference_date=pl.col("origin").dt.offset_by("7d"),
        horizon=pl.col("horizon") - 1,
        target=pl.lit("cases"),
        target_end_date="date",
        location="region",
        output_type=pl.lit("quantile"),
        output_type_id="quantile",
        value=(pl.col("cases") + 0.5).floor().cast(pl.Int64),
    ).write_csv("peer.tsv")


def onion_sample() -> None:
    table = scan("input.tsv").sort("layer", descending=True, maintain_order=True)
    table = table.select((pl.int_range(pl.len()) // 20 + 1).alias("bin"), "node", "layer")
    table.sink_csv("peer.tsv", separator="\t")


def cluster_score() -> None:
    scores = match(*(column.to_numpy() for column in scan("input.tsv").collect()))
    pl.DataFrame(scores).write_csv("peer.tsv", separator="\t")
