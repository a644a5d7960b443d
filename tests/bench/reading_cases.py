"""Reading alone. Our side also forms the series, checks their times and writes a row for each."""

from case import Case, same_columns
from table_cases import PACKAGES, counts

BY_DATE = "{ head -n 1 cases.tsv; tail -n +2 cases.tsv | sort -s -k 2,2 -t $'\\t'; } > sorted.tsv\n"


def reading(name: str, prepare: str) -> Case:
    ours = "trend-predict -q --method flat --horizon 1 cases.tsv > ours.tsv"
    peers = ("with_polars.read",)
    return Case(
        name, counts(2000, 1000) + prepare, ours, peers, PACKAGES, same_columns("cases"), 2, runs=9
    )


CASES = [reading("read", ""), reading("read-by-date", BY_DATE + "mv sorted.tsv cases.tsv")]
