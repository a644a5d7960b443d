# Learn when a growing network connects, from timed links or from an outbreak on a commuting graph.
# Family: graph

## An edge list with a column of times or, with CASES, without. Empty: synthetic timed links.
INPUT =
## A command that filters it on the way in, from standard input.
PREPARE =
## Options of graph-import for reading it, such as '--no-header' or '--source a --target b'.
READ =
## Its column of times, if that is not called time, day or date.
TIME =
## A file of case counts whose regions are the nodes. A node appears when it passes PER_HEAD.
CASES =
## The command that cleans them, such as 'covid-clean --wide --cumulative'.
CLEAN = covid-clean
## A table of the regions and their population, for CASES.
POPULATION =
## Cases a head at which a region appears.
PER_HEAD = 1e-4
## First time to look at. Empty: that of the first link, or the first date of CASES.
FROM =
## Last time to look at. Empty: that of the last link.
TO =
## Nodes to watch, the innermost of the whole network.
BIN_SIZE = 10
## The clustering. It reads bin time label x1..xK on standard input, and writes bin, label and cluster
## for each row.
CLUSTER = tsne-kmeans {shard}
## sample or paper, which are the same here.
SIZE = sample

ifneq ($(if $(CASES),x),$(if $(POPULATION),x))
$(error CASES and POPULATION go together)
endif

synthetic = gen-graph --model powerlaw --nodes 3000 --exponent 3 --min-degree 2 \
    | $(MLR) --seed 1 put '$$time = urandint(1, 400)'
read = graph-import $(READ) $(call option,time,$(TIME))
from = $(if $(FROM),$(call option,from,$(FROM)),$(if $(CASES),--from $$(cat @start.txt)))
imported = $(if $(PREPARE),< $(call input,$(INPUT)) $(PREPARE) | $(read),$(read) $(call input,$(INPUT)))
percolate = time-percolate $(if $(CASES),--node-times @node-times.tsv) $(from) $(call option,to,$(TO))

links.tsv      = $(if $(INPUT),$(imported),$(synthetic))
cases.tsv      = $(CLEAN) $(call input,$(CASES))
start.txt      = $(MLR) --headerless-csv-output sort -f date then head -n 1 then cut -f date @cases.tsv
node-times.tsv = covid-onset --per-head $(PER_HEAD) --population $(call input,$(POPULATION)) @cases.tsv

sizes.tsv  = $(percolate) @links.tsv
events.tsv = $(percolate) -q --summary @links.tsv
core.tsv   = onion-decompose -q @links.tsv | $(one_graph) | onion-sample --size $(BIN_SIZE) --first 1
states.tsv = $(percolate) -q --bins @core.tsv @links.tsv

confusion.tsv = confusion-score @states.tsv
estimate.tsv  = confusion-score --summary @states.tsv
windows.tsv   = $(MLR) put -q -f @windows.mlr @states.tsv
accuracy.tsv  = < @windows.tsv $(CLUSTER) | cluster-score

results.tsv   = $(MLR) put -q -f @results.mlr @events.tsv @estimate.tsv
finding.txt   = $(MLR) put -q -s size=$(BIN_SIZE) -f @finding.mlr @results.tsv
curves.svg    = @plot.sh @curves.gp @sizes.tsv @confusion.tsv @results.tsv
accuracy.svg  = @plot.sh @accuracy.gp @accuracy.tsv @sizes.tsv

include ../rules.mk
