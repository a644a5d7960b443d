# Grow networks by competition, and replay the growth of a real one.
# Family: growth

## A directed edge list to replay. Empty: a small network grown by the structure rule.
INPUT =
## Options of graph-import for reading it, such as '--no-header' or '--source a --target b'.
READ =
## A table gene age_rank for it, to replay in ancestral order. Empty: in file order.
AGES =
## The command that replays it, such as 'grow-replay --regulators'.
REPLAY = grow-replay
## The command that grows networks, such as 'grow-percolate --seed 2'.
GROW = grow-percolate
## The rules to compare.
RULES = random,sensitivity,structure,hybrid
## Their numbers of choices. The structure rule also takes all.
CHOICES = 2,3
## Nodes of each grown network.
NODES = $(call sized,4000,1e5)
## The last density, in links per node.
UNTIL = 14
## The density between checkpoints.
EVERY = $(call sized,0.1,0.05)
## Runs of each rule.
RUNS = $(call sized,6,100)
## Random orders of the replayed network.
ORDERS = 100
## sample, or paper for the thesis's 100 runs on 1e5 nodes.
SIZE = sample

comma = ,
known = random sensitivity structure hybrid
rules = $(subst $(comma), ,$(RULES))
$(if $(filter-out $(known),$(rules))$(if $(rules),,none),$(error RULES takes some of: $(known)))
$(if $(AGES),$(if $(INPUT),,$(error AGES needs INPUT)))

grow = $(GROW) --nodes $(NODES) --until $(UNTIL) --every $(EVERY) --runs $(RUNS) {shard}
small = for rule in $(known); do $(GROW) --nodes 100 --rule $$rule $1; done | awk 'NR == 1 || !/^graph/'
measures = gscc,gout,gbt,gscc_damaged,gout_damaged,gbt_damaged,yield,assortativity,degree_sensitivity
spread = put -f @blanks.mlr then stats1 -a mean,stddev -f $1 -g $2 then unsparsify then fill-empty -v NA

random.tsv      = $(grow) --rule random
sensitivity.tsv = $(grow) --rule sensitivity --choices $(CHOICES)
structure.tsv   = $(grow) --rule structure --choices $(CHOICES)
hybrid.tsv      = $(grow) --rule hybrid --choices $(CHOICES)
curves.tsv      = $(MLR) $(call spread,$(measures),rule$(comma)choices$(comma)density) $(rules:%=@%.tsv)
transitions.tsv = $(MLR) put -q -f @transitions.mlr $(rules:%=@%.tsv)

giants.svg       = @plot.sh @curves.gp @curves.tsv 'gscc gscc_damaged gout gout_damaged gbt gbt_damaged'
yield.svg        = @plot.sh @curves.gp @curves.tsv yield
correlations.svg = @plot.sh @curves.gp @curves.tsv 'assortativity degree_sensitivity'

early-nodes.tsv = $(call small,--until 1.75 --emit nodes)
early-edges.tsv = $(call small,--until 1.75 --emit edges)
late-nodes.tsv  = $(call small,--until 5.75 --emit nodes)
late-edges.tsv  = $(call small,--until 5.75 --emit edges)
early.tsv       = $(MLR) put -q -s giant=gout -f @circles.mlr @early-nodes.tsv @early-edges.tsv
late.tsv        = $(MLR) put -q -s giant=gout_damaged -f @circles.mlr @late-nodes.tsv @late-edges.tsv
early.svg       = @plot.sh @circles.gp @early.tsv 0x000000
late.svg        = @plot.sh @circles.gp @late.tsv 0xd55e00

network.tsv  = $(if $(INPUT),graph-import $(READ) $(call input,$(INPUT)),$(GROW) --nodes 800 --until 5 --emit edges)
whole.tsv    = $(REPLAY) -q --summary @network.tsv
ordered.tsv  = $(REPLAY) $(if $(AGES),--ages $(call input,$(AGES),) --runs $(ORDERS)) @network.tsv
shuffled.tsv = $(REPLAY) -q --shuffle --runs $(ORDERS) @network.tsv
orders.tsv   = $(MLR) filter -f @first-graph.mlr then \
    $(call spread,assortativity$(comma)gscc,order$(comma)fraction) @ordered.tsv @shuffled.tsv
dips.tsv     = $(MLR) put -q -f @dips.mlr @shuffled.tsv @ordered.tsv
orders.svg   = @plot.sh @orders.gp @orders.tsv

finding.txt  = $(MLR) put -q -f @finding.mlr @transitions.tsv
replayed.txt = $(MLR) put -q -s whose=$(if $(INPUT),Your,The) -f @replayed.mlr @whole.tsv @dips.tsv @network.tsv

include ../rules.mk
