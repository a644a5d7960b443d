"""Writes input.tsv for t-SNE: `digits`, or `blobs ROWS COLUMNS` with ten overlapping classes."""

import sys

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits

if sys.argv[1] == "digits":
    values, labels = load_digits(return_X_y=True)
else:
    rows, columns = map(int, sys.argv[2:])
    random = np.random.default_rng(1)
    labels = random.integers(10, size=rows)
    spread = np.linspace(1.5, 0.3, columns)
    values = random.normal(size=(10, columns))[labels] + spread * random.normal(
        size=(rows, columns)
    )
table = pd.DataFrame(values).add_prefix("x").assign(label=labels)
table.to_csv("input.tsv", sep="\t", index=False, float_format="%.6g")
