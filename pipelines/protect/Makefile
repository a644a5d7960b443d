# Name the nodes of a network to remove, to vaccinate and to watch.
# Family: graph

## An edge list, a list of timed contacts, or any format that graph-import reads. Empty: the output of GRAPH.
INPUT =
## Options of graph-import for reading it, such as '--no-header' or '--source a --target b'.
READ =
## The graph to use without INPUT.
GRAPH = gen-graph --model watts-strogatz --nodes 400 --degree 4
## The column of the contacts' durations, rows to count each pair's rows, or none. Empty: found from the file.
WEIGHT =
## The disease, such as '--r0 3' or '--rate 1e-4 --gamma 0.5'. Empty: R0 2, or less on a very sparse network.
DISEASE =
## Nodes to vaccinate, and to watch: a count or a share.
BUDGET = 0.05
## The network is broken when no component is larger: a count or a share.
CAP = 0.01
## Your own order: a .tsv, .csv or .txt table with a column node, or a command that makes one from an edge list.
RANK =
## Rewired copies.
COPIES = $(call sized,3,20)
## Fresh outbreaks on which each choice is scored.
RUNS = $(call sized,4000,20000)
## Seed of the choices and the outbreaks.
SEED = 1
## sample, or paper for more copies and outbreaks.
SIZE = sample

own = $(if $(RANK),own)
attacks = fewest earliest degree adaptive betweenness onion
rules = degree strength betweenness onion $(own)

# Each writes an order of the nodes of the graphs in $1.
by_fewest      = graph-dismantle -q --seed $(SEED) --cap $(CAP) $1
by_earliest    = $(by_fewest) --objective area
by_degree      = graph-rank -q $1
by_adaptive    = graph-rank -q --adaptive $1
by_betweenness = graph-rank -q --measure betweenness --samples 2000 --seed $(SEED) $1
by_onion       = onion-decompose -q $1 | $(MLR) sort -nr layer -nr degree
$(foreach name,$(attacks),$(eval $(name).tsv = $$(call by_$(name),@graph.tsv)) \
    $(eval rewired-$(name).tsv = $$(call by_$(name),@rewired.tsv)))

is_table = $(and $(filter %.tsv %.csv %.txt %.gz /dev/%,$(lastword $(RANK))), \
    $(shell cd "$$PHASEPIPE_CALLER" && test -e $(call quote,$(RANK)) && echo 1))
separator = $(if $(and $(is_table),$(findstring .csv,$(RANK))),--ifs comma)
own.tsv = $(if $(is_table),< $(call input,$(RANK)),< @graph.tsv $(RANK) |) $(MLR) $(separator) \
    put '$$* = apply($$*, func(name, cell) { return {tolower(name): cell}; })' then sort -nf rank then uniq -g node

named_weight  = $(filter-out rows none,$(WEIGHT))
import        = graph-import $(READ) $(call option,weight,$(named_weight)) $(call input,$(INPUT))
graph.tsv     = $(if $(INPUT),$(import),$(GRAPH)) | $(one_graph) | $(MLR) cut -x -f graph
stats.tsv     = graph-stats -q @graph.tsv
rewired.tsv   = graph-rewire -q --runs $(COPIES) --seed $(SEED) @graph.tsv
weight.txt    = $(MLR) put -q -s given=$(if $(named_weight),,$(WEIGHT)) -f @weight.mlr @stats.tsv @graph.tsv
disease.txt   = cat @weight.txt && \
    $(if $(DISEASE),echo $(call quote,$(DISEASE)),$(MLR) put -q -f @disease.mlr @stats.tsv)
strength.tsv  = weight=$$(cat @weight.txt) && \
    graph-rank -q --adaptive $${weight:+--measure strength} $$weight @graph.tsv
disease       = -q $$(cat @disease.txt) --seed $(SEED) @graph.tsv
vaccinate.tsv = sir-vaccinate --budget $(BUDGET) $(disease)
watch.tsv     = sir-sentinels --budget $(BUDGET) $(disease)
budget        = $$($(MLR) --onidx count @vaccinate.tsv)

# $(call each,NAMES,FUNCTION) runs the function's command for each name, which goes in a column strategy.
each = { $(foreach name,$1,$(call $2,$(name)) | $(MLR) --ojsonl put '$$strategy = "$(name)"' &&) true; }
stacked = mlr --ijsonl --ocsv --ofs tab
order = $(if $(filter random,$1),,--order @$2$1.tsv)
on_graph = site-percolate -q --runs 100 --seed $(SEED) $(call order,$1) @graph.tsv
on_copies = site-percolate -q --runs 100 --seed $(SEED) $(call order,$1,rewired-) @rewired.tsv
sum_graph = $(on_graph) --summary --cap $(CAP)
sum_copies = $(on_copies) --summary --cap $(CAP)
first = $(MLR) head -n $(budget) then cut -f node @$1.tsv
immune = $(if $(filter nobody,$1),0,$(if $(filter random,$1),$(budget),@<($(first))))
outbreaks = sir-network --immune $(immune) --runs $(RUNS) --summary $(disease) | \
    $(MLR) stats1 -a mean,meaneb -f final_size then label cases,cases_se
scores = strategy,removed,removed_se,area,area_se

curves.tsv          = $(call each,$(attacks) $(own) random,on_graph) | $(stacked) cut -o -f strategy,phi,giant
removal.tsv         = $(call each,$(attacks) $(own) random,sum_graph) | $(stacked) cut -o -f $(scores)
rewired-curves.tsv  = $(call each,$(attacks) random,on_copies) | $(stacked) stats1 -a mean -f giant -g strategy,phi \
    then label strategy,phi,giant
rewired-removal.tsv = $(call each,$(attacks) random,sum_copies) | $(stacked) stats1 -a mean,meaneb -f removed,area \
    -g strategy then label $(scores) then fill-empty -v NA

vaccination.tsv = $(call each,vaccinate $(rules) random nobody,outbreaks) | $(stacked) put -f @compare.mlr
picks.tsv       = $(call each,watch $(rules),first) | $(stacked) cat
trace.tsv       = sir-trace --first 100 --runs $(RUNS) $(disease) | $(MLR) cut -f run,node
detection.tsv   = $(MLR) put -q -f @detection.mlr then put -f @compare.mlr @stats.tsv @picks.tsv @trace.tsv
names.tsv       = $(MLR) put -q -f @names.mlr @fewest.tsv @earliest.tsv @vaccinate.tsv @watch.tsv

rates.tsv   = sir-network --summary $(disease) | $(MLR) cut -f rate,gamma,r0
finding.txt = weight=$$(cat @weight.txt) && $(MLR) put -q -s cap=$(CAP) -s weight="$$weight" -f @finding.mlr \
    @stats.tsv @rates.tsv @removal.tsv @vaccination.tsv @detection.tsv @names.tsv
curves.svg  = @plot.sh @curves.gp @curves.tsv @rewired-curves.tsv

include ../rules.mk
