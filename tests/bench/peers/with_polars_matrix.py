import numpy as np
import polars as pl


def edges() -> None:
    sources, targets = np.nonzero(pl.read_csv("input.csv", has_header=False).to_numpy())
    table = pl.DataFrame({"source": sources + 1, "target": targets + 1})
    table.write_csv("peer.tsv", separator="\t")


def cells() -> None:
    table = pl.read_csv("input.tsv", separator="\t")
    table = table.transpose(include_header=True, header_name="cell_id", column_names="gene")
    table.write_csv("peer.tsv", separator="\t")
