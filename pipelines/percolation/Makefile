# Find where a network percolates, and which few nodes are enough to see it.
# Family: graph

## A network: an edge list, or any format that graph-import reads. Empty: the output of GRAPH.
INPUT =
## Options of graph-import for reading it, such as '--no-header' or '--source a --target b'.
READ =
## The graph to use without INPUT.
GRAPH = gen-graph --model powerlaw --nodes 1000
## Nodes in a bin.
BIN_SIZE = 20
## Bins to try, spread evenly from the core to the rim.
BINS = $(call sized,25,60)
## Values of phi for the clustering.
STEPS = 200
## Values of phi for the confusion scheme.
CONFUSION_STEPS = 1000
## The clustering. It reads bin phi label x1..xK on standard input, and writes bin, label and cluster
## for each row; with phi, tsne1 and tsne2 its map is drawn too. {shard} is where SHARDS puts --shard.
CLUSTER = tsne-kmeans -q --noise 0.01 {shard}
## Seed of the samples and realisations.
SEED = 1
## sample, or paper for every bin of a graph of 1,000 nodes.
SIZE = sample

sample = onion-sample --size $(BIN_SIZE) --full
percolate = bond-percolate -q --header --seed $(SEED)

graph.tsv     = $(if $(INPUT),graph-import $(READ) $(call input,$(INPUT)),$(GRAPH))
onion.tsv     = onion-decompose --header @graph.tsv | $(one_graph)
spectrum.tsv  = onion-decompose -q --header --summary @graph.tsv
sizes.tsv     = $(percolate) --steps 1001 @graph.tsv
threshold.tsv = $(percolate) --summary @graph.tsv | $(one_graph)

bins.tsv            = $(sample) --spread $(BINS) @onion.tsv
degree-bins.tsv     = $(sample) --spread $(BINS) --order degree @onion.tsv
random-bins.tsv     = $(sample) --random --seed $(SEED) --first 10 @onion.tsv
states.tsv          = $(percolate) --steps $(STEPS) --bins @bins.tsv @graph.tsv
degree-states.tsv   = $(percolate) --steps $(STEPS) --bins @degree-bins.tsv @graph.tsv
random-states.tsv   = $(percolate) --steps $(STEPS) --bins @random-bins.tsv @graph.tsv
clusters.tsv        = < @states.tsv $(CLUSTER)
accuracy.tsv        = cluster-score @clusters.tsv
degree-accuracy.tsv = < @degree-states.tsv $(CLUSTER) | cluster-score
random-accuracy.tsv = < @random-states.tsv $(CLUSTER) | cluster-score
rows-accuracy.tsv   = tsne-kmeans -q --cluster-on rows @states.tsv | cluster-score

# The bin whose nodes are most often in the largest cluster, which needs no labels.
best.tsv = tsne-kmeans -q --cluster-on rows --summary @states.tsv | $(MLR) sort -nr mean then head -n 1

chosen-bins.tsv   = $(MLR) put -q -f @choose.mlr @best.tsv @bins.tsv @degree-bins.tsv @random-bins.tsv
chosen-states.tsv = $(percolate) --steps $(CONFUSION_STEPS) --bins @chosen-bins.tsv @graph.tsv
confusion.tsv     = confusion-score -q --seed $(SEED) --with-verdict {shard} @chosen-states.tsv
estimates.tsv     = $(MLR) head -n 1 -g bin then cut -x -f cut,accuracy,skill,n @confusion.tsv

accuracies = @accuracy.tsv @degree-accuracy.tsv @random-accuracy.tsv

results.tsv   = $(MLR) put -q -f @results.mlr @threshold.tsv @best.tsv $(accuracies) @estimates.tsv
nodes.tsv     = $(MLR) put -q -f @nodes.mlr @chosen-bins.tsv
finding.txt   = $(MLR) put -q -f @finding.mlr @threshold.tsv @sizes.tsv @results.tsv @nodes.tsv
matrix.tsv    = awk -f @matrix.awk @states.tsv
map.tsv       = $(MLR) put -q -f @map.mlr @best.tsv @clusters.tsv
spectrum.svg  = @plot.sh @spectrum.gp @spectrum.tsv @sizes.tsv @threshold.tsv
matrix.svg    = @plot.sh @matrix.gp @matrix.tsv @threshold.tsv
accuracy.svg  = @plot.sh @accuracy.gp $(accuracies) @rows-accuracy.tsv
map.svg       = @plot.sh @map.gp @map.tsv
confusion.svg = @plot.sh @confusion.gp @confusion.tsv @results.tsv

include ../rules.mk
