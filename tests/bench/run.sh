#!/usr/bin/env bash
# Usage: run.sh bench|survey [CASE...]   A name picks every case that starts with it.
set -euo pipefail

[[ -x build/peers/bin/python ]] || python3 -m venv build/peers
PATH=$PWD/build/bin:$PATH exec build/peers/bin/python -B "tests/bench/$1.py" "${@:2}"
