import time

import polars as pl


def clean() -> None:
    table = pl.scan_csv("input.csv", schema_overrides={"date": pl.Date, "state": pl.Categorical})
    table = table.select(pl.col("state").alias("region"), "date", "cases").sort("region", "date")
    table = table.with_columns(pl.col("cases").diff().clip(lower_bound=0))
    table = table.filter(pl.col("region") == pl.col("region").shift())
    table.sink_csv("peer.tsv", separator="\t")


def read() -> float:
    """The seconds of the read alone; the last rows are only for the check."""
    start = time.perf_counter()
    table = pl.read_csv("cases.tsv", separator="\t", schema_overrides={"date": pl.Date})
    seconds = time.perf_counter() - start
    table.group_by("region", maintain_order=True).last().write_csv("peer.tsv", separator="\t")
    return seconds
