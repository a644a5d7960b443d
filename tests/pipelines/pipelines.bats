#!/usr/bin/env bats
# The launcher and the shared rules, on a pipeline of three stages.
# bats file_tags=slow

load ../helpers

toy() {
    mkdir toy
    cat >toy/Makefile <<END
# A toy.
## The input.
INPUT = in.txt
## The second stage.
STEP = cat
first.txt = cat \$(call input,\$(INPUT),)
second.txt = < @first.txt \$(STEP)
include ${ROOT// /\\ }/pipelines/rules.mk
END
    printf '<h1>Toy</h1>\n@second.txt\n' >toy/page.html
    echo one >in.txt
}

@test "a stage reruns when its input, command or script changed, and only then" {
    toy
    equal "$(stages_run toy)" "first.txt report.html second.txt"
    touch in.txt
    equal "$(stages_run toy)" ""
    phasepipe toy -q
    echo 'tr a-z A-Z' >'my step.sh'
    run -1 phasepipe toy -q "STEP=sh 'my step.sh'"
    phasepipe toy -n "STEP=sh 'my step.sh'"
    equal "$(stages_run toy "STEP=sh 'my step.sh'")" "report.html second.txt"
    echo rev >'my step.sh'
    equal "$(stages_run toy "STEP=sh 'my step.sh'")" "report.html second.txt"
    echo two >in.txt
    touch -d 2001-01-01 in.txt
    equal "$(stages_run toy "STEP=sh 'my step.sh'")" "first.txt report.html second.txt"
    equal "$(cat out/toy/second.txt)" owt
}

@test "a failed or killed stage leaves nothing that looks finished, and is redone" {
    toy
    phasepipe toy
    run -2 phasepipe toy 'STEP=false | cat'
    [[ ! -e out/toy/second.txt && ! -e out/toy/report.html ]]
    echo 'echo half; if [ -e die ]; then kill -9 0; fi; echo whole' >step.sh
    touch die
    run ! setsid --wait phasepipe toy 'STEP=sh step.sh'
    [[ ! -e out/toy/second.txt ]]
    rm die
    equal "$(stages_run toy 'STEP=sh step.sh')" "report.html second.txt"
    equal "$(xargs <out/toy/second.txt)" "half whole"
}

@test "a misspelt variable is an error, and the user's files are never overwritten" {
    toy
    refuses 2 "toy has no variable STPE; it has INPUT, STEP, OUT" phasepipe toy STPE=rev
    refuses 2 "to read a file, write INPUT=in.txt" phasepipe toy in.txt
    refuses 2 "no pipeline 'tyo'" phasepipe tyo
    echo mine >first.txt
    refuses 2 "was not made here" phasepipe toy OUT=.
    equal "$(cat first.txt)" mine
}

@test "stages read and write decimal points in a locale of decimal commas" {
    toy
    echo 0.25 >in.txt
    localedef -i de_DE -f ISO-8859-1 ./commas
    equal "$(LOCPATH=$PWD LC_ALL=commas env printf %.1f 1)" 1,0
    env LOCPATH="$PWD" LC_ALL=commas phasepipe toy "STEP=awk '{ print 2 * \$1 }'"
    equal "$(<out/toy/second.txt)" 0.5
}

@test "odd file names and labels stay text" {
    toy
    name="it's \$(shell touch ran) \`touch ran\` #1; a=b <b>.txt"
    echo '<script>' >"$name"
    phasepipe toy "INPUT=$name" 'OUT=my results'
    grep -q '&lt;script&gt;' 'my results/report.html'
    make -C toy "INPUT=$PWD/$name" OUT=../made
    equal "$(cat made/second.txt)" '<script>'
    equal "$(find . -name ran)" ""
}

@test "forecast: runs once, and a change reruns only what follows from it" {
    phasepipe forecast
    equal "$(grep -c '<svg' out/forecast/report.html)" 4
    grep -q 'missed the total of its horizon by [0-9]' out/forecast/report.html
    between "$(where method forecaster out/forecast/errors.tsv | column rank)" 1 2
    between "$(where horizon 1 out/forecast/coverage.tsv | column coverage_90)" 0.85 0.95
    equal "$(stages_run forecast)" ""
    equal "$(stages_run forecast PANELS=2)" "backtest.svg curves.tsv forecast.svg panels.tsv report.html"
    ran=$(stages_run forecast PANELS=2 'FORECAST=trend-predict --method linear')
    [[ $ran == *backtest.tsv* && $ran != *cases.tsv* && $ran != *' linear.tsv'* ]]
    equal "$(where method linear out/forecast/errors.tsv | column nmae_ratio)" 1
    phasepipe forecast FORECAST=thesis backtest.tsv
    cmp out/forecast/backtest.tsv out/forecast/thesis.tsv
}

@test "forecast: a copy runs, on labels that are markup and on series too short to backtest" {
    phasepipe copy forecast
    gen-cases --regions 2 --days 80 | sed "s|^synthetic-1|<script>\`touch ran\`\"|" >odd.tsv
    phasepipe ./forecast INPUT=odd.tsv
    run -1 grep '<script>' out/forecast/report.html
    [[ ! -e ran ]]
    head -n 9 odd.tsv >short.tsv
    phasepipe ./forecast INPUT=short.tsv 'CLEAN=covid-clean --incident'
    grep -q 'There is no backtest' out/forecast/report.html
}

@test "forecast: one run on a hub's target data gives a submission in the hub's form" {
    need_reference
    phasepipe forecast "INPUT=$DATA/cases/flusight-target-weekly.csv" 'TARGET=wk inc flu hosp'
    ours=out/forecast/submission.csv theirs=$DATA/cases/flusight-model-output.csv
    equal "$(head -n 1 $ours)" "$(head -n 1 "$theirs")"
    # Horizon, target, location, type and level; their horizon -1 is optional and no forecast.
    diff <(grep ',01,' $ours | cut -d , -f 2,3,5-7) <(grep ',01,' "$theirs" | cut -d , -f 2,3,5-7 | grep -v '^-1')
    equal "$(cut -d , -f 1,2,4 $ours | sort -u | head -n 4 | xargs)" \
        "2023-10-07,0,2023-10-07 2023-10-07,1,2023-10-14 2023-10-07,2,2023-10-21 2023-10-07,3,2023-10-28"
    equal "$(grep -cE ',(01|20|25|US),quantile,[.0-9]+,[0-9]+$' $ours)" $((4 * 4 * 23))
}

@test "backtest: each setting is a stage, and the sweeps hold its median" {
    gen-cases --regions 2 --days 100 | sed 's/^synthetic-/0/' >input.tsv
    options=(INPUT=input.tsv FORGET=0.96 POINTS=10 FOCUS=01 ORIGINS=2020-04-19::5)
    phasepipe backtest "${options[@]}" WINDOWS=6
    equal "$(grep -c '<svg' out/backtest/report.html)" 4
    near "$(where region 01 out/backtest/sweeps.tsv | where method linear | column nmae)" "$(
        trend-predict --allow-negative --origins 2020-04-19::5 out/backtest/cases.tsv |
            forecast-score --truth out/backtest/cases.tsv --summary | where region 01 | column nmae_median)" 1e-12
    ran=$(stages_run backtest "${options[@]}" 'WINDOWS=6 7')
    [[ $ran == *local-7.tsv* && $ran != *local-6.tsv* && $ran != *linear-10.tsv* ]]
}

@test "larc: beats the line on its sample, and its clusters owe much to overlap" {
    phasepipe larc
    equal "$(grep -c '<svg' out/larc/report.html)" 3
    between "$(where method larc out/larc/errors.tsv | column nmae_ratio)" 0 0.6
    where label period out/larc/clusters.tsv >period.tsv
    between "$(column without_overlap period.tsv)" 0 "$(column accuracy period.tsv) - 0.1"
    equal "$(stages_run larc)" ""
}

@test "every pipeline lists itself and describes its variables" {
    while read -r name _; do
        phasepipe "$name" help | grep '^  OUT = '
    done < <(phasepipe list)
}
