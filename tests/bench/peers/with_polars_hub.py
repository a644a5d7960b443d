"""This trusts the submissions to be valid, and all to have the same order of columns."""

import numpy as np
import polars as pl

TYPES = {
    "reference_date": pl.Date,
    "target_end_date": pl.Date,
    "location": pl.Categorical,
    "output_type_id": pl.Float64,
    "value": pl.Float64,
}
TASK = ["location", "reference_date", "target_end_date"]


def interval_score(truth: pl.Expr, value: pl.Expr) -> pl.Expr:
    return 2 * ((truth - value) * (pl.col("output_type_id") - (truth < value))).mean()


def covers(low: float, high: float) -> pl.Expr:
    level, value, truth = pl.col("output_type_id"), pl.col("value"), pl.col("cases")
    return ~((level == low) & (value > truth) | (level == high) & (value < truth)).any()


def relative(scores: pl.DataFrame, name: str, models: list[str]) -> np.ndarray:
    matrix = scores.pivot("model", index=TASK, values=name).select(models).to_numpy()
    sums = np.nan_to_num(matrix).T @ ~np.isnan(matrix)
    skills = np.exp(np.log(sums / sums.T).mean(axis=1))
    return skills / skills[models.index("Sample-baseline")]


def rank() -> None:
    types = {"region": pl.Categorical, "date": pl.Date}
    truth = pl.scan_csv("cases.tsv", separator="\t", schema_overrides=types)
    table = pl.scan_csv(
        "hub/model-output/*/*.csv", schema_overrides=TYPES, include_file_paths="file"
    )
    table = table.filter(target="wk inc hosp", output_type="quantile")
    table = table.join(truth, left_on=["location", "target_end_date"], right_on=["region", "date"])
    cases, value = pl.col("cases"), pl.col("value")
    scores = table.group_by("file", *TASK).agg(
        plain=interval_score(cases, value),
        log=interval_score(cases.log1p(), value.log1p()),
        coverage_50=covers(0.25, 0.75),
        coverage_95=covers(0.025, 0.975),
    )
    scores = scores.with_columns(model=pl.col("file").str.split("/").list.get(2)).collect()
    ranking = scores.group_by("model").agg(pl.col("^coverage.*$").mean(), tasks=pl.len())
    models = ranking["model"].to_list()
    ranking.with_columns(
        relative_wis=relative(scores, "plain", models),
        log_relative_wis=relative(scores, "log", models),
    ).sort("relative_wis").write_csv("peer.tsv", separator="\t")
