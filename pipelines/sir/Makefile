# Fit the SIR model to an outbreak, and give R0 with an interval if the counts support one.
# Family: epidemic

## A table of times and any of S, I, R or new cases, or a file of case counts as published. Empty: the
## mean of the simulations.
INPUT =
## The command that cleans it, such as 'covid-clean --only Kansas', or cat. Empty: covid-clean, unless
## the fit can read the file as it is.
CLEAN =
## A number, or a table of keys and population. Empty: S + I + R.
POPULATION =
## The fit, such as 'sir-fit --infected in_bed' or 'sir-fit --gamma 0.2 --to 2020-04-30'.
FIT = sir-fit
## Which group to draw, by its row among the estimates.
GROUP = 1
## Options of the descent, such as '--rate 0.01 --start-beta 0.1'.
DESCENT = --iterations 1000
## The simulation. Its runs must be of equal length.
SIMULATE = $(call sized,gen-outbreak --population 2000 --noise poisson,sir-lattice --sweeps 600 --runs 1000) {shard}
## sample for one outbreak in a well-mixed crowd, or paper for 1,000 on a lattice.
SIZE = sample

fit = $(FIT) $(call option,population,$(POPULATION))
one = $(fit) -q --shard $(GROUP)/$$(awk 'END { print (NR > 1 ? NR - 1 : 1) }' @estimates.tsv)
# Least squares takes the reported share that the filter found.
squares = $(one) $$(cat @reporting.txt)
published = $(call input,$(INPUT),)
read = $(if $(CLEAN),$(CLEAN) $(published),@clean.sh $(published) covid-clean $(FIT))

runs.tsv      = $(SIMULATE)
counts.tsv    = $(if $(INPUT),$(read),awk -f @mean.awk @runs.tsv @runs.tsv)
estimates.tsv = $(fit) @counts.tsv
curve.tsv     = $(one) --emit curve @counts.tsv
reporting.txt = $(MLR) put -q 'NR == $(GROUP) && is_numeric($$reporting) { print "--reporting=" . $$reporting }' \
    @estimates.tsv
squares.tsv   = $(squares) --method levenberg-marquardt --emit curve @counts.tsv
descent.tsv   = $(squares) --method descent $(DESCENT) --emit trace @counts.tsv
surface.tsv   = $(squares) --method descent $(DESCENT) --emit surface @counts.tsv

rates.tsv   = $(MLR) cut -x -f beta_se,gamma_se,r0_se,initial,reporting_se,loss @estimates.tsv
points.tsv  = $(MLR) put -q -f @points.mlr @squares.tsv @curve.tsv
finding.txt = $(MLR) put -q -s group=$(GROUP) -s simulated=$(if $(INPUT),no,yes) -f @finding.mlr \
    @estimates.tsv @points.tsv @descent.tsv
curve.svg   = @plot.sh @curve.gp @points.tsv
descent.svg = @plot.sh @descent.gp @surface.tsv @descent.tsv

include ../rules.mk
