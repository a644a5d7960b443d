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

@test "a file that someone else wrote or changed is never replaced" {
    toy
    phasepipe toy OUT=o
    cp o/second.txt made
    refuses 2 "o/second.txt is an input" phasepipe toy INPUT=o/second.txt OUT=o
    cmp o/second.txt made
    echo mine >o/second.txt
    touch -d 2001-01-01 o/second.txt
    refuses 2 "o/second.txt is an input" phasepipe toy INPUT=o/second.txt OUT=o
    refuses 2 "o/second.txt has been changed" phasepipe toy OUT=o STEP=rev
    echo two >in.txt
    phasepipe toy OUT=o first.txt
    equal "$(<o/second.txt)" mine

    run -2 phasepipe toy OUT=p INPUT=absent.txt
    echo mine >p/first.txt
    refuses 2 "p/first.txt was not made here" phasepipe toy OUT=p
    run -2 phasepipe toy OUT=q 'STEP=cat; echo mine >q/second.txt'
    equal "$(cat p/first.txt q/second.txt | xargs)" "mine mine"
}

@test "a folder of version 0.1.0 is taken over, but for the files changed since" {
    toy
    mkdir -p o/.stages
    echo old | tee o/first.txt o/second.txt o/.stages/{first,second}.txt.key
    touch o/.stages/first.txt.key
    touch -d 2001-01-01 o/.stages/second.txt.key
    phasepipe toy OUT=o first.txt
    refuses 2 "o/second.txt was not made here" phasepipe toy OUT=o
    equal "$(cat o/{first,second}.txt | xargs)" "one old"
}

# A step that says when it has started, and goes on when the file "go" is there.
held_step() {
    echo 'echo $$ >started; until [ -e go ]; do sleep 0.05; done; cat' >held.sh
    "$@" 'STEP=sh held.sh' 3>&- &
    launcher=$!
    timeout 60 sh -c 'until [ -s started ]; do sleep 0.05; done'
}

@test "a second run in a folder is refused, and runs that race get their own results" {
    toy
    echo two >other.txt
    held_step phasepipe toy
    refuses 2 "another run is using out/toy" phasepipe toy INPUT=other.txt
    touch go
    wait "$launcher"
    equal "$(<out/toy/second.txt)" one

    for round in 1 2 3; do
        for name in in other; do
            phasepipe toy "INPUT=$name.txt" "STEP=tee $name.$round" >"$name.log" 2>&1 3>&- &
        done
        wait
        for name in in other; do
            grep -q 'another run' "$name.log" || cmp "$name.$round" "$name.txt"
        done
        grep -q ^Report: in.log other.log
    done
}

@test "killing the launcher stops everything, and frees the folder" {
    toy
    for signal in TERM HUP; do
        rm -f started
        held_step env --default-signal=HUP phasepipe toy # the tests may run under nohup
        kill "-$signal" "$launcher"
        wait "$launcher" || status=$?
        equal "$(kill -l "$status")" "$signal"
        timeout 60 sh -c "while grep -qs '^State:.[^Z]' /proc/$(<started)/status; do sleep 0.05; done"
        equal "$(ls out/toy)" first.txt
    done
    rm started
    held_step phasepipe toy
    kill -KILL "$launcher"
    touch go
    flock out/toy/.stages/lock true
    [[ ! -e out/toy/report.html ]]
}

# shellcheck disable=SC2016  # the stage expands these
@test "a file is tracked however the command spells it, and so is a variable" {
    toy
    export HOME=$PWD WHERE=$PWD
    for step in 'echo --immune @my.sh' 'sh $PWD/my.sh' 'sh "$HOME"/my.sh' 'sh "${WHERE}/my.sh"' 'sh ~/my.sh' \
        'sh $(pwd)/my.sh' 'sh m*.sh' "sh -c 'sh my.sh'" 'echo --files=in.txt,my.sh'; do
        echo cat >my.sh
        phasepipe toy "STEP=$step" second.txt
        phasepipe toy "STEP=$step" second.txt -q
        echo rev >my.sh
        run -1 phasepipe toy "STEP=$step" second.txt -q
    done
    SEED=1 phasepipe toy 'STEP=echo $SEED'
    SEED=2 phasepipe toy 'STEP=echo $SEED'
    equal "$(<out/toy/second.txt)" 2
}

@test "what a run no longer makes is removed, but not what was asked for by name" {
    toy
    sed -i 's/^second.txt.*/&\nextra.txt = rev @first.txt\naside.txt = echo aside/' toy/Makefile
    phasepipe toy 'STEP=cat @extra.txt'
    phasepipe toy aside.txt # leaves the rest, though STEP differs
    run -2 phasepipe toy INPUT=absent.txt
    equal "$(echo out/toy/*)" "$(echo out/toy/{aside,extra,second}.txt)"
    phasepipe toy 'STEP=cat @extra.txt'
    phasepipe toy
    equal "$(echo out/toy/*)" "$(echo out/toy/{aside.txt,first.txt,report.html,second.txt})"
    echo two >in.txt
    phasepipe toy first.txt
    equal "$(echo out/toy/*)" "$(echo out/toy/{aside,first}.txt)"
}

@test "notes reach the report and a cached run, once, also from shards" {
    toy
    step='STEP=echo "counted <16> days" >&2; echo {shard}'
    for shards in 1 3; do
        phasepipe toy "$step" SHARDS=$shards OUT=$shards
        equal "$(grep -c '<dd>counted &lt;16&gt; days' $shards/report.html)" 1
        equal "$(phasepipe toy "$step" OUT=$shards 2>&1 >/dev/null)" "counted <16> days"
    done
    phasepipe toy OUT=1
    run -1 grep 'Notes from' 1/report.html
}

@test "an input may be gzipped, standard input, a pipe or a folder, and keeps its name" {
    toy
    # shellcheck disable=SC2016
    sed -i 's/^second.txt = .*/second.txt = $(STEP) @first.txt $(call input,$(INPUT),)/' toy/Makefile
    echo packed | gzip >'my data.gz'
    phasepipe toy 'INPUT=my data.gz'
    equal "$(xargs <out/toy/second.txt)" "packed packed"
    grep -q "cat 'my data.gz'" out/toy/report.html
    equal "$(stages_run toy 'INPUT=my data.gz')" ""
    echo piped | phasepipe toy INPUT=/dev/stdin
    equal "$(xargs <out/toy/second.txt)" "piped piped"
    phasepipe toy INPUT=/dev/stdin <in.txt
    equal "$(xargs <out/toy/second.txt)" "one one"
    phasepipe toy INPUT=<(cat 'my data.gz')
    equal "$(xargs <out/toy/second.txt)" "packed packed"
    [[ ! -e out/toy/.stages/inputs ]]

    head -c 20 'my data.gz' >cut.gz
    refuses 2 "cut.gz could not be read to its end" phasepipe toy INPUT=cut.gz
    run -2 phasepipe forecast 'INPUT=my data.gz'
    [[ $output == *"covid-clean: my data.gz"* && $output != *.stages* ]]

    sed -i 's/^first.txt = cat/first.txt = ls/' toy/Makefile
    mkdir folder
    phasepipe toy INPUT=folder first.txt
    phasepipe toy INPUT=folder first.txt -q
    touch folder/new
    phasepipe toy INPUT=folder first.txt
    equal "$(<out/toy/first.txt)" new
}

@test "the user's settings of Miller and gnuplot change nothing" {
    toy
    echo '--ofmt %.2f' >.mlrrc
    echo 'print "read"; exit status 1' >.gnuplot
    echo 'plot 1' >toy/line.gp
    tsv x 1 >in.txt
    # shellcheck disable=SC2016
    HOME=$PWD phasepipe toy 'STEP=mlr --tsv put "\$x /= 8"; @plot.sh @line.gp @first.txt'
    equal "$(sed -n 2p out/toy/second.txt)" 0.125
}

@test "a shard's job carries its environment, and no more" {
    toy
    mkdir bin
    # shellcheck disable=SC2016  # in place of srun, a login that has no environment
    printf '%s\n' '#!/bin/bash' 'exec env -i /bin/bash "${@: -2}"' >bin/srun
    chmod +x bin/srun
    # shellcheck disable=SC2016
    PATH=$PWD/bin:$PATH LD_LIBRARY_PATH=/modules NAMED=yes OTHER=no phasepipe toy RUNNER=slurm \
        'STEP=: {shard} $NAMED; env'
    equal "$(grep -E '^(LD_LIBRARY_PATH|LC_NUMERIC|NAMED|OTHER)=' out/toy/second.txt | LC_ALL=C sort | xargs)" \
        "LC_NUMERIC=C LD_LIBRARY_PATH=/modules NAMED=yes"
}

@test "a run that fails names a program that is too old" {
    toy
    mkdir bin
    printf '%s\n' '#!/bin/sh' 'echo mlr 6.0.0; exit 1' >bin/mlr
    chmod +x bin/mlr
    PATH=$PWD/bin:$PATH run -2 phasepipe toy STEP=mlr
    [[ $output == *"Miller 6.0.0 is too old; the pipelines need 6.6 or later"* ]]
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
    equal "$(grep -Fxf out/forecast/thesis.tsv out/forecast/backtest.tsv)" "$(<out/forecast/thesis.tsv)"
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
