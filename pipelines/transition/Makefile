# Find where a system changes phase, and whether that point settles as the system grows.
# Family: learn

## A table with a control column and numeric features. Empty: the states of percolating lattices.
INPUT =
## Its control column, such as a temperature, if that is not phi or the time.
CONTROL =
## Its column of system sizes, if it has several. Smaller systems leave their extra features NA.
SIZES = $(if $(INPUT),,side)
## Its features. Empty: the other numeric columns.
FEATURES =
## The confusion scheme, with any further options.
CONFUSION = confusion-score
## Seed of the training.
SEED = 1
## sample, or paper for larger lattices.
SIZE = sample

lattice = gen-graph --model lattice --side $$side
states = $(lattice) | bond-percolate --runs 100 --steps 600 \
    --bins <($(lattice) | onion-decompose | onion-sample --random --first 1)
options = $(call option,control,$(CONTROL)) $(call option,by,$(SIZES)) $(call option,columns,$(FEATURES))

states.tsv = for side in $(call sized,16 32 64,32 64 128 256); do $(states) | $(MLR) --ojsonl put "\$$side = $$side"; \
             done | $(MLR) --ijsonl cut -x -f bin

confusion.tsv = $(CONFUSION) --seed $(SEED) --with-verdict {shard} $(options) \
                $(if $(INPUT),$(call input,$(INPUT)),@states.tsv)
curves.tsv    = $(MLR) put -f @groups.mlr @confusion.tsv
results.tsv   = $(MLR) head -n 1 -g group then cut -o -f group,n,verdict,estimate,low,high \
                $(if $(SIZES),then sort -nf group) @curves.tsv
trend.tsv     = $(MLR) put -q -s sized=$(if $(SIZES),1,0) -f @trend.mlr @curves.tsv @results.tsv
finding.txt   = $(MLR) put -q -f @finding.mlr @results.tsv @trend.tsv
curves.svg    = @plot.sh @curves.gp @curves.tsv @results.tsv

include ../rules.mk
