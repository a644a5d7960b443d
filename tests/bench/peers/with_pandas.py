import pandas as pd


def clean() -> None:
    """The Arrow reader and categories are the quickest route that pandas has."""
    table = pd.read_csv(
        "input.csv",
        engine="pyarrow",
        usecols=["date", "state", "cases"],
        dtype={"state": "category", "date": "category"},
    )
    table = table.sort_values(["state", "date"])
    table["cases"] = table.groupby("state", observed=True)["cases"].diff().clip(lower=0)
    table = table.dropna().astype({"cases": "int64"}).rename(columns={"state": "region"})
    table[["region", "date", "cases"]].to_csv("peer.tsv", sep="\t", index=False)
