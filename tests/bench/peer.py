"""Runs MODULE.FUNCTION of peers/ and records its seconds, without the start-up and the imports.

A module's warm_up(), if it has one, runs first, so that compiling is not timed either. A
function that does only a share of the work returns its seconds for the whole.
"""

import importlib
import sys
import time
from pathlib import Path

# Peers that spawn processes import this file again.
if __name__ == "__main__":
    module_name, function_name = sys.argv[1].split(".")
    module = importlib.import_module(f"peers.{module_name}")
    if hasattr(module, "warm_up"):
        module.warm_up()
    start = time.perf_counter()
    estimate = getattr(module, function_name)()
    Path("seconds").write_text(str(estimate or time.perf_counter() - start))
