# Find what drives what in a table of series, by convergent cross mapping.
# Family: edm

## A table with a column per series and rows in time order. Empty: two synthetic pairs of coupled maps.
INPUT =
## The series to study, such as anchovy,np_sst. Empty: every numeric column.
SERIES =
## Rows in a seasonal cycle, such as 12. Without it, a shared season passes for a link.
PERIOD =
## Rows from one lag to the next.
LAG = 1
## Rows this near a row do not serve it. Raise it for densely sampled, smooth series.
EXCLUSION = 0
## Surrogates for each pair. A lone link among many pairs needs 20 for every pair.
SURROGATES = 999
## The cross mapper.
CCM = edm-ccm
## sample, or paper for the 3,000 rows and two-way coupling of Sugihara et al. (2012), without INPUT.
SIZE = sample

series = $(call input,$(INPUT),coupled-maps.tsv)
simulated = <(gen-dynamics --model logistic --rows 3000 --feedback 0.02)
embedding = $(call option,columns,$(SERIES)) $(call option,lag,$(LAG)) $(call option,exclusion,$(EXCLUSION))
named = $(MLR) put -f @name.mlr

series.tsv       = cat $(if $(INPUT),$(series),$(call sized,$(series),$(simulated)))
dimension.tsv    = edm-simplex --each -E 1:10 --summary $(embedding) @series.tsv
nonlinearity.tsv = edm-smap -q --each --summary $(embedding) @series.tsv
curves.tsv       = $(CCM) -q {shard} $(embedding) @series.tsv
pairs.tsv        = $(CCM) --summary $(call option,surrogates,$(SURROGATES)) \
    $(call option,period,$(PERIOD)) $(embedding) @series.tsv

links.tsv   = $(named) then put -q -f @links.mlr @pairs.tsv
finding.txt = $(MLR) put -q -s surrogates=$(call quote,$(SURROGATES)) -f @finding.mlr @links.tsv
matrix.tsv  = $(MLR) put -q -f @matrix.mlr @links.tsv
skills.tsv  = $(named) then put -q -f @skills.mlr @dimension.tsv @nonlinearity.tsv
panels.tsv  = $(named) then put -q -f @panels.mlr @links.tsv @curves.tsv

matrix.svg      = @plot.sh @matrix.gp @matrix.tsv
convergence.svg = @plot.sh @convergence.gp @panels.tsv
skills.svg      = @plot.sh @skills.gp @skills.tsv

include ../rules.mk
