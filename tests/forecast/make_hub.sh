#!/usr/bin/env bash
# Usage: make_hub.sh FOLDER LOCATIONS ROUNDS TEAMS
# Writes a synthetic forecast hub: three winters of weekly admissions, whose last week is first reported
# too low, and teams that forecast from what was known. The first team is flat, and the others follow
# more and more of the trend.
set -euo pipefail

mkdir -p "$1"/{target-data,hub-config,auxiliary-data}
cd "$1"
cat >hub-config/tasks.json <<'END'
{"rounds": [{"model_tasks": [
  {"task_ids": {"target": {"optional": ["wk inc hosp"]}},
   "output_type": {"quantile": {"is_required": true},
                   "sample": {"output_type_id_params": {"min_samples_per_task": 100}}}},
  {"task_ids": {"target": {"optional": ["wk hosp rate change"]}},
   "output_type": {"pmf": {"output_type_id":
     {"required": ["large_decrease", "decrease", "stable", "increase", "large_increase"]}}}}]}]}
END
seq -f '2022-07-02 +%g weeks' 0 199 | date -u -f - +%F | awk -v places="$2" -v rounds="$3" -v teams="$4" -v OFS=, '
    function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
    function noise(size) { return exp(size * 2 * (uniform() + uniform() + uniform() - 1.5)) }
    function whole(x) { return int(x + 0.5) }
    { day[NR - 1] = $0 }
    END {
        state = 1; opening = 127; series = "target-data/time-series.csv"
        split("0.01 0.025 0.05 0.1 0.15 0.2 0.25 0.3 0.35 0.4 0.45 0.5 0.55 0.6 0.65 0.7 0.75 0.8 0.85 " \
              "0.9 0.95 0.975 0.99", levels, " ")
        for (winter = 0; winter < 4; winter++) {
            peak[winter] = 52 * winter + 25 + 8 * uniform(); height[winter] = noise(0.3)
        }
        print "location,population" >"auxiliary-data/locations.csv"
        for (r = 1; r <= places; r++) {
            size = whole(600 * noise(0.7)); lag = 3 * uniform()
            print sprintf("%02d", r), 10000 * size >"auxiliary-data/locations.csv"
            for (t = 0; t < 200; t++) {
                wave = height[int(t / 52)] * exp(-((t - peak[int(t / 52)] - lag) / 6) ^ 2)
                final[r, t] = whole(size * (0.04 + wave) * noise(0.1))
                early[r, t] = whole(final[r, t] * 0.88 * noise(0.04))
            }
        }
        print "as_of,target,target_end_date,location,observation" >series
        for (now = opening - 4; now < opening + rounds + 4; now++)
            for (r = 1; r <= places; r++)
                for (t = now == opening - 4 ? 0 : now - 1; t <= now; t++)
                    print day[now + 1], "wk inc hosp", day[t], sprintf("%02d", r),
                        t == now ? early[r, t] : final[r, t] >series
        for (team = 0; team < teams; team++) {
            model = team ? "Team" team "-trend" : "Sample-baseline"
            system("mkdir -p model-output/" model)
            for (now = opening; now < opening + rounds; now++) {
                file = "model-output/" model "/" day[now + 1] "-" model ".csv"
                print "reference_date,target,horizon,target_end_date,location,output_type,output_type_id,value" >file
                for (r = 1; r <= places; r++)
                    for (h = 1; h <= 4; h++) {
                        last = early[r, now] / (team ? 0.88 : 1)
                        growth = team / teams * log(last / final[r, now - 2]) / 2 * h ^ 0.6
                        for (i = 1; i <= 23; i++)
                            print day[now + 1], "wk inc hosp", h - 1, day[now + h], sprintf("%02d", r), "quantile",
                                levels[i], whole(last * exp(growth) * (levels[i] / (1 - levels[i])) ^ (0.1 * h ^ 0.7)) >file
                    }
                close(file)
            }
        }
    }'
