#!/usr/bin/env bash
# The recipes of release 0.1.0's manual, which must keep working. They run in an empty folder.
set -euo pipefail

# Forecast a week of cases, and see how that forecaster did in the past.
gen-cases | covid-clean > cases.tsv
covid-forecast cases.tsv
covid-forecast --origins all cases.tsv | forecast-score --truth cases.tsv --summary

# Add intervals to any forecaster.
trend-predict --method seasonal --origins all cases.tsv | forecast-quantiles --truth cases.tsv --origins last

# Forecast a chaotic system with a reservoir.
gen-dynamics --model lorenz --rows 2000 | esn-train | esn-predict --horizon 200

# Find the dimension of a series, and which of two series drives the other.
gen-dynamics --model logistic --rows 300 > maps.tsv
edm-simplex --columns x -E 1:6 --summary maps.tsv
edm-ccm --surrogates 99 --summary maps.tsv

# Measure a network, list its innermost nodes, and find where it percolates.
gen-graph --model powerlaw > graph.tsv
graph-stats graph.tsv
onion-decompose graph.tsv | onion-sample --size 10 --first 1
bond-percolate --summary graph.tsv

# Simulate outbreaks on it, and fit their rates.
sir-network --r0 2 --gamma 0.25 --initial 10 --runs 5 graph.tsv | sir-fit

# Map and cluster the rows of any table.
gen-dynamics --model repressilator --rows 300 --snapshots | tsne-kmeans --standardize --clusters 3
