# Map a library of reservoirs in a latent space, and forecast with it from five points.
# Family: forecast

## A file of daily case counts, as published. Empty: a synthetic sample.
INPUT =
## The command that cleans it, such as "covid-clean --only 'Kansas,New York'".
CLEAN = covid-clean
## How many regions to use, the largest first.
REGIONS = 2
## The command that turns counts into growth rates. A longer window also sees more days.
TRANSFORM = covid-transform --window 1
## The command that trains the library's members.
TRAIN = esn-train --train 40$(call sized, --nodes 100,)
## The command that embeds them.
EMBED = larc-embed
## The forecaster, which gets --library and --points.
PREDICT = larc-predict
## Points that LARC, the mean and the line see.
POINTS = 5
## Origins of the members on the map.
MAP = $(call sized,all,2020-05-20:2021-02-14)
## The last origins of the map's periods but the last, with commas between them. Empty: thirds.
PERIODS = $(call sized,,$(thesis_periods))
## Origins of the members that forecast. Empty: the first 70% of the dates.
LIBRARY = $(call sized,,2020-05-20:2020-08-23)
## Origins of the backtest, which must come after those. Empty: the last 25% of the dates.
ORIGINS = $(call sized,,2020-08-28:2020-12-23)
## Rows to forecast. Empty: 7 days.
HORIZON =
## sample, or paper for the thesis's 500 nodes and its dates in 2020.
SIZE = sample

thesis_periods = 2020-07-29,2020-11-06
published = $(call input,$(INPUT),cases.tsv)
simulated = <(gen-cases --regions 2 --days 360)
library_origins = --origins $(if $(LIBRARY),$(call quote,$(LIBRARY)),$$(head -n 1 @split.txt))
origins = --origins $(if $(ORIGINS),$(call quote,$(ORIGINS)),$$(tail -n 1 @split.txt))
horizon = $(call option,horizon,$(HORIZON))
counts = covid-transform -q --invert --history @cases.tsv
# Series that are too short leave an empty library, and then a table without forecasts.
larc = if [[ -s @library.tsv ]]; then $(PREDICT) --library @library.tsv --points $(POINTS) $(origins) \
    $(horizon) $1 @growth.tsv | $(counts); else head -n 1 @line.tsv; fi
methods = larc nearest mean line reservoir

clean.tsv   = $(CLEAN) $(if $(INPUT),$(published),$(call sized,$(published),$(simulated)))
regions.tsv = $(MLR) stats1 -a sum -f cases -g region then sort -nr cases_sum \
    then head -n $(REGIONS) then cat -N number @clean.tsv
cases.tsv   = $(MLR) join -f @regions.tsv -j region then cut -o -f region,date,cases @clean.tsv
growth.tsv  = $(TRANSFORM) @cases.tsv
split.txt   = $(MLR) count-distinct -f date then sort -f date then put -q -f @split.mlr @cases.tsv

codes.tsv    = $(TRAIN) --origins $(call quote,$(MAP)) @growth.tsv | $(EMBED)
map.tsv      = PERIODS=$(call quote,$(PERIODS)) $(MLR) join -f @regions.tsv -j region then put -q -f @map.mlr @codes.tsv
clusters.tsv = $(MLR) cut -x -f region,span @map.tsv | awk -f @clusters.awk

members.tsv   = $(TRAIN) $(library_origins) @growth.tsv
library.tsv   = (($$(wc -l < @members.tsv) < 2)) || $(EMBED) --save - @members.tsv
larc.tsv      = $(call larc,)
nearest.tsv   = $(call larc,--method nearest)
mean.tsv      = trend-predict -q --method flat --points $(POINTS) $(origins) $(horizon) @cases.tsv
line.tsv      = trend-predict -q --points $(POINTS) $(origins) $(horizon) @cases.tsv
reservoir.tsv = esn-train $(origins) @growth.tsv | esn-predict $(horizon) | $(counts)

$(foreach method,$(methods),$(eval \
    scores-$(method).tsv = forecast-score -q --truth @cases.tsv --summary --baseline @line.tsv @$(method).tsv))
errors.tsv  = $(MLR) put -q -s methods='$(methods)' -f @errors.mlr $(methods:%=@scores-%.tsv)
read.txt    = $(MLR) put -q -f @counts-read.mlr @cases.tsv
finding.txt = $(MLR) put -q -s points=$(POINTS) -f @finding.mlr @errors.tsv
curves.tsv  = $(MLR) join -f @regions.tsv -j region \
    then put -q -f @curves.mlr @larc.tsv @mean.tsv @line.tsv @reservoir.tsv @cases.tsv

periods.svg   = @plot.sh @map.gp @map.tsv period span
regions.svg   = @plot.sh @map.gp @map.tsv number region
forecasts.svg = @plot.sh @curves.gp @curves.tsv

include ../rules.mk
