# Find what drives what in a table of series: direct links with their lags, and cross mapping beside them.
# Family: edm

## A table with a column per series and a row per time. Empty: two synthetic pairs of coupled maps.
INPUT =
## The series to study, such as anchovy,np_sst. Empty: every numeric column.
SERIES =
## The column of times, or none for the order of the file. Empty: found by its name.
TIME =
## Columns that tell groups apart, such as site. Each group gets its own links.
BY =
## A column that tells short series of one system apart, such as plot. They are pooled.
REPLICATE =
## Rows in a seasonal cycle, such as 12 or 52.18. Empty: found from the data.
PERIOD =
## In cross mapping, rows from one lag to the next.
LAG = 1
## In cross mapping, rows this near a row do not serve it. Raise it for densely sampled, smooth series.
EXCLUSION = 0
## In cross mapping, the surrogates for each pair. auto: as many as the number of pairs calls for.
SURROGATES = auto
## The test of direct links.
GRANGER = edm-granger
## The cross mapper.
CCM = edm-ccm
## sample, or paper for the 3,000 rows and two-way coupling of Sugihara et al. (2012), without INPUT.
SIZE = sample

series = $(call input,$(INPUT),coupled-maps.tsv)
simulated = <(gen-dynamics --model logistic --rows 3000 --feedback 0.02)
table = $(call option,columns,$(SERIES)) $(call option,time,$(TIME)) $(call option,by,$(BY)) \
    $(call option,replicate,$(REPLICATE)) @series.tsv
embedding = $(call option,lag,$(LAG)) $(call option,exclusion,$(EXCLUSION)) $(table)
named = $(MLR) put -f @group-names.mlr

series.tsv       = cat $(if $(INPUT),$(series),$(call sized,$(series),$(simulated)))
direct.tsv       = $(GRANGER) $(call option,period,$(PERIOD)) $(table)
pairs.tsv        = $(CCM) -q --summary --horizon -4:4 $(call option,surrogates,$(SURROGATES)) \
    $(call option,period,$(PERIOD)) $(embedding)
curves.tsv       = $(CCM) -q {shard} $(embedding)
dimension.tsv    = edm-simplex -q --each -E 1:10 --summary $(embedding)
nonlinearity.tsv = edm-smap -q --each --summary $(embedding)
rows.tsv         = edm-simplex -q --each -E 1 --horizon 0 --summary $(table)

links.tsv   = $(named) then put -q -f @links.mlr @pairs.tsv @direct.tsv
finding.txt = $(named) then put -q -f @finding.mlr @rows.tsv @links.tsv
claims.tsv  = $(MLR) filter '$$link == "yes" || $$cross_mapping != "no"' \
    then cut -x -f p,horizon,rho,ccm_q @links.tsv
network.tsv = $(MLR) put -q -f @links-layout.mlr @links.tsv
matrix.tsv  = $(MLR) put -q -f @matrix.mlr @links.tsv
skills.tsv  = $(named) then put -q -f @skills.mlr @dimension.tsv @nonlinearity.tsv
panels.tsv  = $(named) then put -q -f @panels.mlr @links.tsv @curves.tsv

network.svg     = @plot.sh @links.gp @network.tsv head
matrix.svg      = @plot.sh @matrix.gp @matrix.tsv
convergence.svg = @plot.sh @convergence.gp @panels.tsv
skills.svg      = @plot.sh @skills.gp @skills.tsv

include ../rules.mk
