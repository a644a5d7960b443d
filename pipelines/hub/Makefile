# Write this week's submission to a forecast hub, and replay its past rounds against the real teams.
# Family: forecast

## The folder of a clone of the hub. Empty: a small synthetic hub.
HUB =
## The hub's name of what to forecast, such as 'wk inc flu hosp'. Empty: the one that it requires.
TARGET =
## The hub's series, as CSV. Empty: its target-data/time-series.csv.
SERIES =
## A second series for covid-forecast to learn from, such as past flu seasons.
LIBRARY =
## The forecaster. Any other command than covid-forecast runs once for each round: it reads region date
## cases as they were known then, and writes forecasts of four weeks, with or without quantiles.
FORECAST = covid-forecast
## The forecaster's name in the ranking.
NAME = $(if $(is_ours),phasepipe,your-model)
## The model whose skill is 1. Empty: the one with baseline in its name.
BASELINE =
## Regions that the ranking leaves out, as the CDC does the national total.
EXCEPT = US
## The share of the tasks that a model needs to be ranked.
LEAST = 0.75

hub = $(or $(HUB),$(abspath $(PHASEPIPE_SHARE)/../samples/hub))
part = $(call input,$(hub)/$1)
is_ours = $(and $(filter covid-forecast,$(firstword $(FORECAST))),$(if $(findstring |,$(FORECAST)),,y))
ours = $(subst {origins},,$(subst {horizon},,$(FORECAST))) \
    $(and $(is_ours),$(LIBRARY),--library $(call input,$(LIBRARY)))
rank = @rank.sh @baseline.txt @teams.tsv @entry.tsv --truth @cases.tsv --least $(call quote,$(LEAST)) \
    $(call option,except,$(EXCEPT))
named = NAME=$(call quote,$(NAME))
standing = $(named) $(MLR) put -q -f @standing.mlr

target.txt   = $(if $(TARGET),printf '%s\n' $(call quote,$(TARGET)),@config.sh \
    $(call part,hub-config/tasks.json) target)
cases.tsv    = @clean.sh @target.txt $(if $(SERIES),$(call input,$(SERIES)),$(call part,target-data/time-series.csv))
teams.tsv    = @teams.sh @target.txt $(call part,model-output)
baseline.txt = $(if $(BASELINE),printf '%s\n' $(call quote,$(BASELINE)),cut -f 1 @teams.tsv \
    | awk 'tolower($$0) ~ /baseline$$/ && !found++')

replay.tsv = $(if $(is_ours),$(ours) --weekly --quantiles --origins all @cases.tsv,model() { $(ours) ; }; \
    export -f model; @replay.sh @cases.tsv @teams.tsv model)
entry.tsv  = $(named) awk -f @entry.awk < @replay.tsv

submission.csv = @submit.sh @target.txt $(call part,hub-config/tasks.json) $(call part,auxiliary-data/locations.csv) \
    @cases.tsv @replay.tsv $(if $(is_ours),$(ours))
submission.txt = mlr --csv put -q -f @submission.mlr @submission.csv

ranking.tsv    = $(rank)
by-season.tsv  = $(rank) -q --per season
by-horizon.tsv = $(rank) -q --per horizon
by-region.tsv  = $(rank) -q --per region
$(foreach slice,season horizon region,$(eval $(slice)s.tsv = $$(standing) @by-$(slice).tsv))
finding.txt    = $(named) $(MLR) put -q -f @finding.mlr @cases.tsv @ranking.tsv @rounds.tsv \
    <(echo baseline; cat @baseline.txt) <(echo target; cat @target.txt)
rounds.tsv     = awk -F '\t' 'NR == 1 || !seen[$$1, $$3]++ { print $$1 "\t" $$3 }' @teams.tsv

ranking.svg     = @plot.sh @ranking.gp @ranking.tsv $(call quote,$(NAME))
calibration.svg = @plot.sh @calibration.gp @by-horizon.tsv $(call quote,$(NAME)) @ranking.tsv

include ../rules.mk
