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
## Nodes in each sample: the innermost of the whole network, the outermost, and random ones.
BIN_SIZE = 10
## The clustering. It reads bin time label x1..xK on standard input, and writes bin, label and cluster
## for each row.
CLUSTER = tsne-kmeans -q {shard}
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
percolate = time-percolate --header $(if $(CASES),--node-times @node-times.tsv) $(from) $(call option,to,$(TO))

links.tsv      = $(if $(INPUT),$(imported),$(synthetic))
cases.tsv      = $(CLEAN) $(call input,$(CASES))
start.txt      = $(MLR) --headerless-csv-output sort -f date then head -n 1 then cut -f date @cases.tsv
node-times.tsv = covid-onset --per-head $(PER_HEAD) --population $(call input,$(POPULATION)) @cases.tsv

sample = onion-sample --size $(BIN_SIZE) --first 1
confuse = confusion-score -q --with-verdict
first_rows = $(MLR) head -n 1 -g bin then cut -x -f cut,accuracy,skill,n
windows = $(MLR) put -q -s bin=$1 -f @windows.mlr $2
score = $(CLUSTER) | cluster-score
report = $(MLR) put -q -s regions=$(if $(CASES),1,0) -f @shared.mlr -f

sizes.tsv  = $(percolate) @links.tsv
events.tsv = $(percolate) -q --summary @links.tsv
onion.tsv  = onion-decompose -q --header @links.tsv | $(one_graph)

core.tsv      = $(sample) @onion.tsv
states.tsv    = $(percolate) -q --bins @core.tsv @links.tsv
confusion.tsv = $(confuse) @states.tsv
estimate.tsv  = $(first_rows) @confusion.tsv
windows.tsv   = $(call windows,1,@states.tsv)
accuracy.tsv  = < @windows.tsv $(score)

periphery.tsv          = $(MLR) filter '$$degree > 0' then put '$$layer *= -1' @onion.tsv | $(sample)
random.tsv             = $(sample) --random @onion.tsv
controls.tsv           = $(MLR) put '$$bin = FILENUM == 1 ? "periphery" : "random"' then cut -f bin,node \
                         @periphery.tsv @random.tsv
control-states.tsv     = $(percolate) -q --bins @controls.tsv @links.tsv
control-confusion.tsv  = $(confuse) @control-states.tsv
control-estimates.tsv  = $(first_rows) @control-confusion.tsv
periphery-windows.tsv  = $(call windows,periphery,@control-states.tsv)
random-windows.tsv     = $(call windows,random,@control-states.tsv)
periphery-accuracy.tsv = < @periphery-windows.tsv $(score)
random-accuracy.tsv    = < @random-windows.tsv $(score)

results.tsv  = $(report) @results.mlr @events.tsv @estimate.tsv
samples.tsv  = $(report) @samples.mlr @events.tsv @estimate.tsv @control-estimates.tsv
nodes.tsv    = $(MLR) put -q -f @nodes.mlr @core.tsv @controls.tsv
finding.txt  = $(report) @finding.mlr @events.tsv @sizes.tsv @samples.tsv @nodes.tsv
curves.svg   = @plot.sh @curves.gp @sizes.tsv @confusion.tsv @control-confusion.tsv @results.tsv @clock.gp
accuracy.svg = @plot.sh @accuracy.gp @sizes.tsv @accuracy.tsv @periphery-accuracy.tsv @random-accuracy.tsv @clock.gp

include ../rules.mk
