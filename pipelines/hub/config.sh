#!/usr/bin/env bash
# Usage: config.sh TASKS.json target | samples TARGET | categories TARGET
# Prints what a hub's configuration says: the target whose quantiles it requires, how many samples of a
# target it takes, or the name under which it takes that target's categories of rate change.
set -euo pipefail

if [[ ! -f $1 ]]; then
    [[ $2 == target ]] || exit 0
    echo "phasepipe: there is no $1; HUB must be the folder of a hub, or else give TARGET" >&2
    exit 1
fi
# shellcheck disable=SC2016  # Miller's own variables
WANTED=$2 TARGET=${3-} mlr --json put -q '
    found = {};
    for (task in $rounds[-1]["model_tasks"]) {
        types = task["output_type"];
        names = task["task_ids"]["target"];
        name = is_array(names["required"]) ? names["required"][1] : names["optional"][1];
        if (haskey(types, "quantile") && !haskey(found, "required")) {
            if (string(types["quantile"]["is_required"] ?? "") == "true") { found["required"] = name }
            found["target"] = found["required"] ?? found["target"] ?? name;
        }
        if (haskey(types, "sample") && name == ENV["TARGET"]) {
            found["samples"] = types["sample"]["output_type_id_params"]["min_samples_per_task"];
        }
        if (haskey(types, "pmf") && joinv(flatten({"ids": types["pmf"]}, "."), ",") =~ "large_decrease") { found["categories"] = name }
    }
    if (found["target"] != ENV["TARGET"]) { unset found["categories"] }
    print found[ENV["WANTED"]] ?? "";' "$1" | sed -n '/^[][]$/!p'
