import polars as pl
from sklearn.cluster import KMeans


def kmeans() -> None:
    table = pl.read_csv("input.tsv", separator="\t")
    clusters = KMeans(20, n_init=10, random_state=1).fit_predict(table.drop("label").to_numpy())
    table.select("label", cluster=clusters).write_csv("peer.tsv", separator="\t")
