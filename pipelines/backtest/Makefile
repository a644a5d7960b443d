# Sweep the settings of the per-region reservoir and of the baselines over a backtest.
# Family: forecast

## A file of daily case counts, as published. Empty: a synthetic sample.
INPUT =
## The command that cleans it, such as 'covid-clean --total US'.
CLEAN = covid-clean
## The command that trains the reservoirs.
TRAIN = esn-train
## Forgetting factors, with spaces between them.
FORGET = $(if $(paper),$(shell LC_ALL=C seq 0.9 0.005 1),0.9 0.92 0.94 0.96 0.98 1)
## Windows of both transforms.
WINDOWS = $(if $(paper),1 2 3 4 5 6 7 8 9 10 11 12 13 14,1 3 6 7 14)
## Points of the line and the parabola, 3 or more.
POINTS = $(if $(paper),3 4 5 6 7 8 9 10 11 12 13 14 16 18 20,5 7 10 14 20)
## Origins for windows and points: all, FROM:TO, or FROM:TO:N for every Nth.
ORIGINS = $(call sized,::5,2020-04-19:2020-11-05)
## Origins for the forgetting factors, whose models learn the whole history and are slower.
FORGET_ORIGINS = $(call sized,::25,2020-04-19:2020-07-28)
## Rows to forecast. Empty: 7 days.
HORIZON =
## Regions to draw beside the pool of all, with commas between them.
FOCUS =
## sample, or paper for the thesis's origins, finer sweeps and, without INPUT, 51 regions.
SIZE = sample

# The stages are listed before rules.mk is read, so those lists cannot use its `sized`.
paper = $(filter paper,$(SIZE))
published = $(call input,$(INPUT),cases.tsv)
simulated = <(gen-cases --regions 51 --days 257)
score = forecast-score -q --truth @cases.tsv
reservoir = covid-transform -q $1 | $(TRAIN) $2 {origins} {shard} | esn-predict {horizon} \
    | covid-transform -q --invert --history @cases.tsv

# The command of each kind of stage, for the setting $1.
forget    = $(call forecast,$(call reservoir,--window 1,--train all --forget $1),$(FORGET_ORIGINS)) | $(score)
average   = $(call forecast,$(call reservoir,--method average --window $1),$(ORIGINS)) | $(score)
local     = $(call forecast,$(call reservoir,--method local --window $1),$(ORIGINS)) | $(score)
linear    = $(call forecast,trend-predict -q --method linear --allow-negative --points $1,$(ORIGINS)) | $(score)
quadratic = $(call forecast,trend-predict -q --method quadratic --allow-negative --points $1,$(ORIGINS)) | $(score)

# A stage per setting, such as local-6.tsv. The thesis's two choices are always among them.
settings = $(sort $(FORGET:%=forget-%) $(WINDOWS:%=average-%) $(WINDOWS:%=local-%) local-6 \
                  $(POINTS:%=linear-%) $(POINTS:%=quadratic-%) linear-10)
kind = $(firstword $(subst -, ,$1))
$(foreach name,$(settings),$(eval $(name).tsv = $$(call $(call kind,$(name)),$(patsubst \
    $(call kind,$(name))-%,%,$(name)))))

cases.tsv   = $(CLEAN) $(if $(INPUT),$(published),$(call sized,$(published),$(simulated)))
sweeps.tsv  = $(MLR) put -q -f @sweeps.mlr then sort -f method -nf setting $(settings:%=@%.tsv)
panels.tsv  = FOCUS=$(call quote,$(FOCUS)) $(MLR) put -q -f @panels.mlr @sweeps.tsv
best.tsv    = $(MLR) filter '$$region == "overall" && is_numeric($$nmae)' then sort -nf nmae \
    then head -n 1 -g method then cut -o -f method,setting,forecasts,cumulative_error,nmae \
    @sweeps.tsv
regions.tsv = $(MLR) put -q -f @regions.mlr @sweeps.tsv
read.txt    = $(MLR) put -q -f @counts-read.mlr @cases.tsv
finding.txt = $(MLR) put -q -f @finding.mlr @regions.tsv

forget.svg  = @plot.sh @sweep.gp @panels.tsv forget 'forgetting factor'
windows.svg = @plot.sh @sweep.gp @panels.tsv 'average local' 'window of the transform'
points.svg  = @plot.sh @sweep.gp @panels.tsv 'linear quadratic' 'points of the fit'
regions.svg = @plot.sh @regions.gp @regions.tsv

include ../rules.mk
