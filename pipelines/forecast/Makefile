# Forecast case counts, and test the forecaster against simple baselines.

## A file of daily or weekly case counts, as published. Empty: a synthetic sample.
INPUT =
## The command that cleans it, such as 'covid-clean --cumulative --only Kansas'.
CLEAN = covid-clean
## The forecaster. It reads the series on standard input and gets --origins and --horizon at the end,
## or where it says {origins} and {horizon}. The series is also the file @cases.tsv.
FORECAST = covid-transform | esn-train {origins} | esn-predict {horizon} | covid-transform --invert --history @cases.tsv
## Rows to forecast. Empty: 7 days, or 4 weeks.
HORIZON =
## Origins of the backtest: all, FROM:TO, or FROM:TO:N for every Nth.
ORIGINS = $(call sized,all,2020-04-19:2020-11-05)
## How many regions to draw, the largest first.
PANELS = 6
## sample, or paper for the thesis's 201 origins and, without INPUT, its 51 regions.
SIZE = sample

published = $(call input,$(INPUT),cases.tsv)
simulated = <(gen-cases --regions 51 --days 257)
score = forecast-score --truth @cases.tsv --summary

cases.tsv     = $(CLEAN) $(if $(INPUT),$(published),$(call sized,$(published),$(simulated)))
forecast.tsv  = $(call forecast,$(FORECAST),)
backtest.tsv  = $(call forecast,$(FORECAST),$(ORIGINS))
linear.tsv    = $(call forecast,trend-predict --method linear,$(ORIGINS))
quadratic.tsv = $(call forecast,trend-predict --method quadratic,$(ORIGINS))
seasonal.tsv  = $(call forecast,trend-predict --method seasonal,$(ORIGINS))

scores.tsv           = $(score) --baseline @linear.tsv @backtest.tsv
scores-quadratic.tsv = $(score) -q --baseline @quadratic.tsv @backtest.tsv
scores-seasonal.tsv  = $(score) -q --baseline @seasonal.tsv @backtest.tsv
errors.tsv           = $(MLR) put -q -f @errors.mlr @scores.tsv @scores-quadratic.tsv @scores-seasonal.tsv
regions.tsv          = $(MLR) put -q -f @regions.mlr @scores.tsv
finding.txt          = $(MLR) put -q -f @finding.mlr @errors.tsv

panels.tsv   = $(MLR) stats1 -a sum -f cases -g region then sort -nr cases_sum then head -n $(PANELS) then cat -N panel @cases.tsv
curves.tsv   = $(MLR) join -f @panels.tsv -j region then put -q -f @curves.mlr @cases.tsv @forecast.tsv @backtest.tsv
forecast.svg = @plot.sh @curves.gp @curves.tsv forecast
backtest.svg = @plot.sh @curves.gp @curves.tsv backtest
errors.svg   = @plot.sh @errors.gp @errors.tsv

include ../rules.mk
