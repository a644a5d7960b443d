"""These trust the input to be complete and in order. pyarrow reads and writes, which is faster."""

import numpy as np
import pandas as pd
import pyarrow as pa
from peers.plain_tables import HORIZON, extend_lines, match
from pyarrow import csv


def read(path: str) -> pd.DataFrame:
    table = csv.read_csv(path, parse_options=csv.ParseOptions(delimiter="\t"))
    return table.to_pandas(date_as_object=False, strings_to_categorical=True)


def write(frame: pd.DataFrame, separator: str = "\t") -> None:
    table = pa.Table.from_pandas(frame, preserve_index=False)
    types = [
        (f.name, pa.date32() if pa.types.is_timestamp(f.type) else f.type) for f in table.schema
    ]
    options = csv.WriteOptions(
        delimiter=separator, quoting_style="none", quoting_header="none", null_string="NA"
    )
    csv.write_csv(table.cast(pa.schema(types)), "peer.tsv", options)


def covid_transform() -> None:
    table = read("cases.tsv")
    z = table.pop("cases") + 1
    table["growth_average7_shift1"] = (z - z.shift(7)) / z.shift().rolling(7).sum()
    write(table[table["region"] == table["region"].shift(7)])


def covid_onset() -> None:
    table, people = read("cases.tsv"), read("input.tsv")
    limits = 1e-4 * people["population"].to_numpy()[table["region"].cat.codes]
    passed = table[table.groupby("region")["cases"].cumsum() > limits]
    onsets = passed.groupby("region", observed=False)["date"].first()
    write(onsets.rename_axis("node").reset_index(name="time"))


def trend_predict() -> None:
    table = read("cases.tsv")
    rows, cases = extend_lines(
        table.pop("cases").to_numpy(float), table["region"].cat.codes.to_numpy()
    )
    table = table.iloc[rows].rename(columns={"date": "origin"})
    horizon = np.tile(np.arange(1, HORIZON + 1), len(rows) // HORIZON)
    write(
        table.assign(
            horizon=horizon, date=table["origin"] + horizon.astype("m8[D]"), days=1, cases=cases
        )
    )


def forecast_score() -> None:
    table = read("input.tsv").merge(read("cases.tsv").rename(columns={"cases": "truth"}))
    error = table["cases"] - table["truth"]
    table = table.assign(n=1, error=error, size=error.abs(), square=error**2)
    sums = table.groupby(["region", "origin"], sort=False)[
        ["n", "truth", "error", "size", "square"]
    ].sum()
    scores = sums[["n"]].assign(
        cumulative_error=sums["error"].abs() / sums["truth"],
        nmae=sums["size"] / sums["truth"],
        mae=sums["size"] / HORIZON,
        mse=sums["square"] / HORIZON,
    )
    write(scores[scores["n"] == HORIZON].reset_index())


def hub_export() -> None:
    table = read("input.tsv")
    origins = table["origin"].drop_duplicates()
    table = table[table["origin"] == origins[origins.dt.weekday == 5].max()]
    columns = {
        "reference_date": table["origin"] + pd.Timedelta(days=7),
        "horizon": table["horizon"] - 1,
        "target": "cases",
        "target_end_date": table["date"],
        "location": table["region"],
        "output_type": "quantile",
        "output_type_id": table["quantile"],
        "value": (table["cases"] + 0.5).astype(int),
    }
    write(pd.DataFrame(columns), ",")


def onion_sample() -> None:
    table = read("input.tsv").sort_values("layer", ascending=False, kind="stable")
    write(table.assign(bin=np.arange(len(table)) // 20 + 1)[["bin", "node", "layer"]])


def cluster_score() -> None:
    write(pd.DataFrame(match(*read("input.tsv").to_numpy().T)))
