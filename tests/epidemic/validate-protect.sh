#!/usr/bin/env bash
# How often the protect report tells two strategies apart in cliques, where all are equally good.
# shellcheck disable=SC1010,SC2016  # the words of Miller
compare=$(dirname "$0")/../../pipelines/protect/compare.mlr
graphs=$([[ $1 == full ]] && echo 400 || echo 40)

gen-graph --model regular --nodes 20 --degree 19 --runs "$graphs" >graphs.tsv
sir-vaccinate --r0 2 --budget 2 --runs 10 graphs.tsv >chosen.tsv
score() {
    sir-network --r0 2 --immune "$2" --runs 300 --summary graphs.tsv |
        mlr --tsv stats1 -a mean,meaneb -f final_size -g graph then label graph,cases,cases_se \
            then put -s name="$1" '$strategy = @name' >"$1.tsv"
}
score vaccinate @chosen.tsv
score random 2
mlr --tsv group-by graph then put -f "$compare" vaccinate.tsv random.tsv |
    awk -v OFS='\t' '$1 == "random" { trials++; hits += $NF != "ties" }
        END { print "protect denies a true tie between two strategies", hits, trials, 0, 0.05 }'
