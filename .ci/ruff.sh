#!/usr/bin/env bash
# Checks the Python under tests/ with a pinned ruff, which Debian 12 does not package.
set -euo pipefail

version=0.17.8
home=build/ruff-$version
if [[ ! -x $home/bin/ruff ]]; then
    echo "Installing ruff $version into $home" >&2
    python3 -m venv "$home"
    "$home/bin/pip" install --quiet "ruff==$version"
fi
"$home/bin/ruff" check --quiet tests
"$home/bin/ruff" format --quiet --diff tests
