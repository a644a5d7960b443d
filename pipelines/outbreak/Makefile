# Learn an outbreak forecaster from simulations on networks, and test it on unseen ones.
# Family: epidemic

## A contact network to forecast outbreaks on, as an edge list. Empty: a synthetic one.
INPUT =
## Options of graph-import for reading it, such as '--no-header' or '--source a --target b'.
READ =
## The simulation, on all the graphs.
SIMULATE = sir-network --r0 1.2..2.3 --gamma 0.25..0.67 --initial 5 {shard}
## Nodes of the graphs to learn from.
NODES = $(call sized,500..1500,500..5000)
## Graphs of each family to learn from; an eighth of them validate.
GRAPHS = $(call sized,24,160)
## Graphs of each family to test on.
UNSEEN = $(call sized,3,40)
## Outbreaks on each of those graphs.
RUNS = 6
## Outbreaks on the contact network to learn from.
NETWORK_TRAINING = $(call sized,400,4000)
## Outbreaks on it to test on.
NETWORK_RUNS = $(call sized,12,200)
## The training.
TRAIN = gru-train --steps $(call sized,400,12000)
## sample, or paper for 1,000 graphs and 12,000 steps.
SIZE = sample

synthetic = gen-graph -q --model polylog --nodes 1200 --exponent 2 --seed 3
network.tsv = $(if $(INPUT),graph-import $(READ) $(call input,$(INPUT),),$(synthetic))

graphs.tsv      = @families.sh gen-graph -q --nodes $(NODES) --runs $(GRAPHS) --seed 1
features.tsv    = graph-stats @graphs.tsv
outbreaks.tsv   = $(SIMULATE) --runs $(RUNS) @graphs.tsv
model.tsv       = $(TRAIN) -q --features @features.tsv @outbreaks.tsv
model-plain.tsv = $(TRAIN) -q @outbreaks.tsv

unseen-graphs.tsv     = @families.sh gen-graph -q --nodes $(NODES) --runs $(UNSEEN) --seed 2
unseen-features.tsv   = graph-stats @unseen-graphs.tsv
unseen-outbreaks.tsv  = $(SIMULATE) --runs $(RUNS) --seed 2 @unseen-graphs.tsv
network-features.tsv  = graph-stats @network.tsv
network-outbreaks.tsv = $(SIMULATE) --runs $(NETWORK_RUNS) --seed 3 @network.tsv
network-model.tsv     = $(filter-out {shard},$(SIMULATE)) -q --runs $(NETWORK_TRAINING) --seed 4 @network.tsv \
    | $(TRAIN) -q

# Each of these takes unseen or network. All forecast from the same origins, the tenth day on. The
# comparison needs the GRU's own forecast at each, even where it would decline to give one.
gru    = gru-predict -q --extrapolate --model @model.tsv --features @$1-features.tsv --origins 9: \
    @$1-outbreaks.tsv
plain  = gru-predict -q --extrapolate --model @model-plain.tsv --origins 9: @$1-outbreaks.tsv
sir    = sir-predict -q --origins 9: @$1-outbreaks.tsv
flat   = trend-predict -q --method flat --columns I --origins 9: @$1-outbreaks.tsv
score  = forecast-score -q --truth @$1-truth.tsv --columns I --by-horizon --summary
errors = $(MLR) put -q -f @errors.mlr @$1-features.tsv @$1-flat.tsv @$1-sir.tsv @$1-plain.tsv @$1-gru.tsv

unseen-truth.tsv    = awk -f @truth.awk @unseen-outbreaks.tsv
unseen-gru.tsv      = $(call gru,unseen) | $(call score,unseen)
unseen-plain.tsv    = $(call plain,unseen) | $(call score,unseen)
unseen-sir.tsv      = $(call sir,unseen) | $(call score,unseen)
unseen-flat.tsv     = $(call flat,unseen) | $(call score,unseen)
errors.tsv          = $(call errors,unseen)

network-truth.tsv    = awk -f @truth.awk @network-outbreaks.tsv
network-forecast.tsv = gru-predict -q --model @network-model.tsv --origins 9: @network-outbreaks.tsv
network-own.tsv      = $(call score,network) @network-forecast.tsv
network-gru.tsv      = $(call gru,network) | $(call score,network)
network-plain.tsv    = $(call plain,network) | $(call score,network)
network-sir.tsv      = $(call sir,network) | $(call score,network)
network-flat.tsv     = $(call flat,network) | $(call score,network)
network-errors.tsv   = $(call errors,network) @network-own.tsv

sentence    = $(MLR) put -q -f @finding.mlr @$1-features.tsv @$1-outbreaks.tsv @$2
finding.txt = cat $(if $(INPUT),@network.txt,@unseen.txt)
unseen.txt  = $(call sentence,unseen,errors.tsv)
network.txt = $(call sentence,network,network-errors.tsv)
range.txt   = $(MLR) put -q -f @range.mlr @features.tsv @network-features.tsv
errors.svg  = @plot.sh @errors.gp @errors.tsv
curves.tsv  = $(MLR) put -q -f @curves.mlr @network-truth.tsv @network-forecast.tsv
network.svg = @plot.sh @curves.gp @curves.tsv

include ../rules.mk
