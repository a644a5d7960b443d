# Find the variables that belong to a target's dynamics, from samples that need no time order.
# Family: edm

## A table with a row per sample and a column per variable. Empty: synthetic genes, and the paper's figures.
INPUT =
## The column to explain. Empty: the first.
TARGET = $(if $(INPUT),,b_R1)
## The candidates, such as a,b,c. Empty: every numeric column.
CANDIDATES =
## A column with the target's later value, if each subject was measured once more.
NEXT =
## Rows ahead to forecast, for series or short series with a replicate column. 0: samples without an order.
HORIZON = 0
## Coordinates of an embedding.
DIMENSION = 6
## Rows that the selection must not see and is scored on, such as 151:200.
HOLD_OUT = $(if $(INPUT),,151:200)
## The screen, such as 'edm-screen --coordinates select'.
SCREEN = edm-screen
## The selection, such as 'edm-select --method exhaustive'.
SELECT = edm-select
## sample, or paper for figure 5 with its 15,504 subsets and libraries of 500.
SIZE = sample

ahead = $(if $(NEXT),$(call option,next,$(NEXT)),$(call option,horizon,$(HORIZON)))
task = $(call option,columns,$(CANDIDATES)) $(ahead) $(call input,$(INPUT),gene-snapshots.tsv)
target = $(call option,target,$(TARGET))
select = $(SELECT) -q $(target) $(call option,predict,$(HOLD_OUT))
paper = $(if $(INPUT),true,$1)

screen.tsv    = $(SCREEN) $(if $(TARGET),$(target),--first) $(call option,dimension,$(DIMENSION)) $(task)
selection.tsv = $(select) $(call option,dimension,$(DIMENSION)) $(task)
dimension.tsv = $(select) --method dimension --projections 20 $(call option,dimension,$(DIMENSION)) $(task)
ranking.tsv   = $(MLR) sort -nf delta_nrmse then cut -x -f delta_sd @screen.tsv
steps.tsv     = $(MLR) put -q -f @steps.mlr @selection.tsv @dimension.tsv
finding.txt   = $(MLR) put -q -s held=$(if $(HOLD_OUT),yes,no) -f @finding.mlr @ranking.tsv @selection.tsv
screen.svg    = @plot.sh @screen.gp @ranking.tsv
selection.svg = @plot.sh @selection.gp @steps.tsv

genes = gen-dynamics --model repressilator --rows 200 --snapshots
variants.tsv = $(genes) --spurious 36 | @variants.sh edm-screen | $(MLR) put -f @relation.mlr
spread.tsv   = $(genes) --spurious 9 | @variants.sh edm-screen --projections 20 | $(MLR) put -f @relation.mlr
methods.tsv  = @methods.sh gen-dynamics edm-select $(call sized,2 4 4 50 100,8 6 13 50 500) {shard}
paper.txt    = $(call paper,$(MLR) put -q -f @paper.mlr @variants.tsv @spread.tsv @methods.tsv)
figure3.svg  = $(call paper,@plot.sh @variants.gp @variants.tsv delta_nrmse)
figure4.svg  = $(call paper,@plot.sh @variants.gp @spread.tsv delta_sd)
figure5.svg  = $(call paper,@plot.sh @methods.gp @methods.tsv)

include ../rules.mk
