# Forecast case counts with intervals, and rank the forecaster among simple baselines.
# Family: forecast

## A file of daily or weekly case counts, as published. Empty: a synthetic sample.
INPUT =
## The command that cleans it, such as 'covid-clean --cumulative --only Kansas'.
CLEAN = covid-clean
## The forecaster, or the word thesis for the command THESIS. It reads the series on standard input
## and gets --origins and --horizon at the end, or where it says {origins} and {horizon}. The series
## is also the file @cases.tsv.
FORECAST = covid-forecast
## The forecaster of Alexander (2021), which the report ranks too.
THESIS = covid-transform | esn-train {origins} {shard} | esn-predict {horizon} | $(counts)
## The command that turns forecasts into quantiles. Empty: covid-forecast gives its own, and any other
## forecaster gets those of forecast-quantiles.
QUANTILES =
## Rows to forecast. Empty: 7 days, or 4 weeks.
HORIZON =
## The date to forecast from. Empty: each region's last.
AS_OF =
## A hub's name of the target, such as 'wk inc flu hosp'. With it, the run writes submission.csv.
TARGET =
## Origins of the backtest: all, FROM:TO, or FROM:TO:N for every Nth.
ORIGINS = $(call sized,all,2020-04-19:2020-11-05)
## Those of the rival THESIS, which is slow.
THESIS_ORIGINS = $(if $(filter all,$(ORIGINS)),::3,$(ORIGINS))
## How many regions to draw, the largest first.
PANELS = 6
## sample, or paper for the thesis's 201 origins and, without INPUT, its 51 regions.
SIZE = sample

published = $(call input,$(INPUT),cases.tsv)
simulated = <(gen-cases --regions 51 --days 257)
forecaster = $(if $(subst thesis,,$(FORECAST)),$(FORECAST),$(THESIS))
counts = covid-transform --invert --history @cases.tsv
score = forecast-score --truth @cases.tsv --summary
rivals = linear quadratic seasonal thesis
quintet = -q --levels 0.05,0.25,0.5,0.75,0.95
source = $(if $(INPUT),$(published),$(call sized,$(published),$(simulated)))
plain_clean = $(and $(filter covid-clean,$(firstword $(CLEAN))),$(if \
    $(findstring |,$(CLEAN))$(filter --vintages,$(CLEAN)),,y))

# $(call quantiles,ORIGINS,STAGE,OPTIONS) gives those of a stage's forecasts.
has_own = $(and $(filter covid-forecast,$(firstword $(FORECAST))),$(if $(QUANTILES)$(findstring |,$(FORECAST)),,y))
quantiles = $(if $(has_own),$(call forecast,$(FORECAST),$1) -q --quantiles $3,$(or $(QUANTILES),forecast-quantiles) \
    --truth @cases.tsv $(if $(filter @forecast.tsv,$2),--backtest @backtest.tsv) $3 $2)
or_none = $(if $(has_own),,--allow-empty)

cases.tsv         = $(CLEAN) $(source)
forecast.tsv      = $(call forecast,$(forecaster),$(AS_OF))
backtest.tsv      = $(call forecast,$(forecaster),$(ORIGINS))
linear.tsv        = $(call forecast,trend-predict --method linear,$(ORIGINS))
quadratic.tsv     = $(call forecast,trend-predict --method quadratic,$(ORIGINS))
seasonal.tsv      = $(call forecast,trend-predict --method seasonal,$(ORIGINS))
thesis.tsv        = $(call forecast,$(THESIS),$(THESIS_ORIGINS))

quantiles.tsv  = $(call quantiles,$(AS_OF),@forecast.tsv,$(or_none))
submission.csv = $(call quantiles,$(AS_OF),@forecast.tsv,--weekly $(if $(has_own),--horizon 4)) \
    | hub-export --target $(call quote,$(TARGET))
submission.txt = $(if $(TARGET),$(describe_submission),$(offer_submission))
offer_submission = echo 'With TARGET= a run also writes a submission for a forecast hub.'
describe_submission = mlr --csv put -q -f @submission.mlr @submission.csv

scores.tsv = $(score) -q --baseline @linear.tsv @backtest.tsv
$(foreach rival,$(filter-out linear,$(rivals)),$(eval \
    scores-$(rival).tsv = $$(score) -q --baseline @$(rival).tsv @backtest.tsv))
errors.tsv  = $(MLR) put -q -s rivals='$(rivals)' -f @errors.mlr @scores.tsv \
    $(patsubst %,@scores-%.tsv,$(filter-out linear,$(rivals)))
regions.tsv = $(MLR) put -q -f @regions.mlr @scores.tsv
finding.txt = $(MLR) put -q -f @finding.mlr @series.tsv @forecast.tsv @errors.tsv

interval-scores.tsv = $(call quantiles,$(ORIGINS),@backtest.tsv,$(or_none) $(quintet)) \
    | $(score) -q --by-horizon --baseline <(forecast-quantiles $(quintet) --method own \
    --truth @cases.tsv --allow-empty @seasonal.tsv)
coverage.tsv        = $(MLR) put -q -f @coverage.mlr @interval-scores.tsv

# The latest value of each date, with what the cleaning did to it.
series.tsv   = $(if $(plain_clean),$(CLEAN) -q --explain $(source),$(MLR) tail -n 1 -g region,date \
    then sort -f region -f date @cases.tsv)
panels.tsv   = $(MLR) put '$$cases = is_numeric($$cases) ? $$cases : 0' then stats1 -a sum -f cases -g region \
    then sort -nr cases_sum then head -n $(PANELS) then cat -N panel @series.tsv
curves.tsv   = $(MLR) join -f @panels.tsv -j region \
    then put -q -f @curves.mlr @series.tsv @forecast.tsv @backtest.tsv @quantiles.tsv
forecast.svg = @plot.sh @curves.gp @curves.tsv forecast
backtest.svg = @plot.sh @curves.gp @curves.tsv backtest
errors.svg   = @plot.sh @errors.gp @errors.tsv
coverage.svg = @plot.sh @coverage.gp @coverage.tsv

include ../rules.mk
