#!/usr/bin/env bash
# Usage: packages.sh GROUP...
# Installs the Debian packages of these groups that are missing. Where there is no apt, it lists them.
set -euo pipefail

declare -A groups=(
    [build]="gcc libc6-dev libcsv-dev libgsl-dev libopenblas-dev liblapacke-dev libunistring-dev"
    [pipelines]="gnuplot-nox miller"
    [test]="bats locales"
    [lint]="clang-format clang-tidy libomp-dev shellcheck python3-venv"
    [fuzz]="clang libclang-rt-dev libomp-dev"
    [cluster]="slurmctld slurmd slurm-client parallel iproute2"
    [deb]="dpkg-dev"
    [bench]="python3-venv time libigraph3"
)

# Ubuntu has Chromium only as a snap. The test of the reports is skipped there without it.
! grep -qx ID=debian /etc/os-release || groups[test]+=" chromium"

wanted=()
for group in "$@"; do
    read -ra names <<<"${groups[$group]}"
    wanted+=("${names[@]}")
done

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the counterparts of: ${wanted[*]}" >&2
    exit 0
fi

missing=()
for name in "${wanted[@]}"; do
    # Any of Debian's builds of gnuplot will do, and they exclude each other.
    [[ $name == gnuplot-nox ]] && command -v gnuplot >/dev/null && continue
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null) == installed* ]] ||
        missing+=("$name")
done
((${#missing[@]})) || exit 0

as_root=()
if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null; then
        echo "Ask an administrator to run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
fi
echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
