"""Hubs with many teams, and with many locations."""

from case import Shape
from hub_cases import MAKE_HUB

# Locations, rounds and teams.
HUBS = {"teams": ("10 10 $N", 2, 20), "locations": ("$N 5 4", 2, 100)}
IMPORT = "hub-import -q --target 'wk inc hosp' hub/model-output"
TRUTH = "covid-clean -q hub/target-data/time-series.csv > cases.tsv"
COMMANDS = {
    "hub-import": ("", IMPORT),
    "forecast-rank": (
        f"{TRUTH}; {IMPORT} > in.tsv",
        "forecast-rank -q --truth cases.tsv --per region in.tsv",
    ),
    "phasepipe-hub": ("", "phasepipe hub HUB=hub 2>&1"),
}

SHAPES = [
    Shape(f"{tool}/{name}", f"'{MAKE_HUB}' hub {counts}\n{then}", command, tiny, usual)
    for tool, (then, command) in COMMANDS.items()
    for name, (counts, tiny, usual) in HUBS.items()
]
