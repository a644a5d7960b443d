# Simulate the sync-contagion model, and map where an infection turns the crowd.
# Family: sync

## An undirected edge list whose nodes are the agents. Empty: everybody sees everybody.
INPUT =
## Options of graph-import for reading it, such as '--no-header' or '--source a --target b'.
READ =
## The command that simulates, such as 'sync-contagion --pinned --recovery 0.02'.
SYNC = sync-contagion
## Agents in the examples, without INPUT.
AGENTS = 1e4
## The couplings of the examples, a run for each. The first three are drawn.
COUPLING = 0.1,0.5
## Their noise, in radians.
NOISE = 0.5236
## Their transmission.
TRANSMISSION = 0.1
## Agents in the maps, without INPUT.
MAP_AGENTS = 1000
## The couplings of the maps.
MAP_COUPLING = $(call sized,0:1:0.1,0:1:0.02)
## Their transmissions.
MAP_TRANSMISSION = $(call sized,0:1:0.1,0:1:0.02)
## Their noises, a column of maps for each.
MAP_NOISE = 0.1745,0.3491
## Runs for each cell of the maps.
RUNS = $(call sized,3,5)
## sample, or paper for the thesis's 5 runs on a fine grid.
SIZE = sample

crowd = $(SYNC) $(if $(INPUT),--graph @graph.tsv,--agents $1)
examples = $(call crowd,$(AGENTS)) --coupling $(COUPLING) --noise $(NOISE) --transmission $(TRANSMISSION)

graph.tsv    = graph-import $(READ) $(call input,$(INPUT)) | $(one_graph)
examples.tsv = $(examples) --summary
series.tsv   = $(examples) -q
angles.tsv   = $(examples) -q --emit angles --every 5
grid.tsv     = $(call crowd,$(MAP_AGENTS)) -q --coupling $(MAP_COUPLING) --transmission \
    $(MAP_TRANSMISSION) --noise $(MAP_NOISE) --runs $(RUNS) --summary {shard}

cells.tsv    = $(MLR) put -q -f @cells.mlr @grid.tsv
outcomes.tsv = $(MLR) cut -x -f run,agents,recovery,seeding,acceptance @examples.tsv
finding.txt  = $(MLR) put -q -f @finding.mlr @examples.tsv @cells.tsv

series.svg  = @plot.sh @series.gp @series.tsv @examples.tsv
angles.svg  = @plot.sh @angles.gp @angles.tsv @examples.tsv
maps.svg    = @plot.sh @maps.gp @cells.tsv 'final_angle final_coherence peak_infected peak_cosine'
classes.svg = @plot.sh @maps.gp @cells.tsv class

include ../rules.mk
