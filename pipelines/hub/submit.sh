#!/usr/bin/env bash
# Usage: submit.sh TARGET.txt TASKS.json LOCATIONS CASES QUANTILES [covid-forecast OPTION...]
# Writes the submission of the latest origin, with the samples and categories that the hub takes.
set -euo pipefail

config=$(dirname "$0")/config.sh
target=$(<"$1")
samples=$("$config" "$2" samples "$target")
categories=$("$config" "$2" categories "$target")
options=(--target "$target")
[[ -z $categories || ! -f $3 ]] || options+=(--rate-change "$categories" --population "$3" --history "$4")

drawn=$(mktemp)
trap 'rm -f "$drawn"' EXIT
[[ -z $samples || $# == 5 ]] || "${@:6}" -q --samples "$samples" "$4" >"$drawn"
[[ $(wc -l <"$drawn") -lt 2 ]] || options+=(--samples "$drawn")
hub-export "${options[@]}" "$5"
