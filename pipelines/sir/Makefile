# Fit the SIR equations to an outbreak, and draw the descent over the loss surface.
# Family: epidemic

## A table of times and any of S, I, R or new cases. Empty: the mean of simulations on a lattice.
INPUT =
## The command that reads it, such as 'covid-clean --only Kansas' for a published file.
CLEAN = cat
## A number, or a table of keys and population. Empty: S + I + R.
POPULATION =
## The fit, such as 'sir-fit --infected in_bed' or 'sir-fit --gamma 0.2 --reporting fit'.
FIT = sir-fit
## Which group to draw, by its row among the estimates.
GROUP = 1
## Options of the descent, such as '--rate 0.01 --start-beta 0.1'.
DESCENT = --iterations 1000
## The simulation. Its runs must be of equal length.
SIMULATE = sir-lattice --side 50 --agents 1000 --sweeps 600 --runs $(call sized,50,1000) {shard}
## sample, or paper for 1,000 runs.
SIZE = sample

fit = $(FIT) $(call option,population,$(POPULATION))
one = $(fit) -q --shard $(GROUP)/$$(awk 'END { print (NR > 1 ? NR - 1 : 1) }' @estimates.tsv)

runs.tsv      = $(SIMULATE)
counts.tsv    = $(if $(INPUT),$(CLEAN) $(call input,$(INPUT),),awk -f @mean.awk @runs.tsv @runs.tsv)
estimates.tsv = $(fit) @counts.tsv
curve.tsv     = $(one) --emit curve @counts.tsv
descent.tsv   = $(one) --method descent $(DESCENT) --emit trace @counts.tsv
surface.tsv   = $(one) --method descent $(DESCENT) --emit surface @counts.tsv

rates.tsv   = $(MLR) cut -x -f initial,reporting_se,loss @estimates.tsv
finding.txt = $(MLR) put -q -s group=$(GROUP) -f @finding.mlr @estimates.tsv
points.tsv  = $(MLR) put -q -f @points.mlr @curve.tsv
curve.svg   = @plot.sh @curve.gp @points.tsv
descent.svg = @plot.sh @descent.gp @surface.tsv @descent.tsv

include ../rules.mk
