"""Graphs with hubs, long names or many parts."""

from case import Shape

SHAPES = [
    Shape("gen-graph/powerlaw", "", "gen-graph -q --model powerlaw --nodes $N", 20, 300000),
]
