# Find the variables that belong to a target's dynamics, from samples that need no time order.
# Family: edm

## A table with a row per sample, or with genes in rows. Empty: synthetic genes, and the paper's figures.
INPUT =
## The variable to explain. Empty: each in turn, which gives a network.
TARGET = $(if $(INPUT),,b_R1)
## rows if the table has a row per gene and a column per cell. Empty: found from its names.
GENES =
## Of a table with genes in rows, keep so many, those that vary most. Empty: all.
TOP = $(if $(TARGET),,100)
## A column that names the subject, if some are seen more than once. Empty: found by its name.
REPLICATE =
## The candidates, such as a,b,c. Empty: every numeric column.
CANDIDATES =
## A column with the later value of TARGET, or else of the first column, if each subject was measured again.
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
table = $(call input,$(INPUT),gene-snapshots.tsv)
task = $(call option,columns,$(CANDIDATES)) $(call option,replicate,$(REPLICATE)) $(ahead) \
    $(call option,dimension,$(DIMENSION)) @samples.tsv
target = $(call option,target,$(TARGET))
select = $(SELECT) -q $(target) $(call option,predict,$(HOLD_OUT))
comma = ,
paper = $(if $(INPUT),true,$1)
targeted = $(if $(TARGET)$(NEXT),$1,$(or $2,true))
import = expression-import $(target) $(call option,top,$(TOP)) $(table)

samples.tsv   = $(if $(filter rows,$(GENES)),$(import),if expression-import --check $(target) $(table); \
    then $(import); else cat $(table); fi)
screen.tsv    = $(SCREEN) $(call targeted,$(target),{shard} --projections 20 --permutations 1999) $(task)
selection.tsv = $(call targeted,$(select) $(task))
dimension.tsv = $(call targeted,$(select) --method dimension --projections 20 $(task))
ranking.tsv   = $(MLR) $(call targeted,sort -nf p -nf delta_nrmse then cut -x -f delta_sd$(comma)n, \
    put -f @group-names.mlr then put -q -f @pairs.mlr) @screen.tsv
steps.tsv     = $(MLR) put -q -f @steps.mlr @selection.tsv @dimension.tsv
finding.txt   = $(MLR) put -q -s held=$(if $(HOLD_OUT),yes,no) -s every=$(call targeted,no,yes) -f @finding.mlr \
    @screen.tsv @ranking.tsv @selection.tsv
network.tsv   = $(call targeted,true,$(MLR) label cause$(comma)effect then put -q -f @links-layout.mlr @ranking.tsv)
selection.txt = $(call targeted,echo 'Skill as the variables join$(comma) beside that of as many random mixtures.', \
    echo 'Give TARGET to choose the variables that explain one of them.')
screen.svg    = @plot.sh $(call targeted,@screen.gp @ranking.tsv,@links.gp @network.tsv nohead)
selection.svg = $(call targeted,@plot.sh @selection.gp @steps.tsv)

genes = gen-dynamics --model repressilator --rows 200 --snapshots
variants.tsv = $(genes) --spurious 36 | @variants.sh edm-screen | $(MLR) put -f @relation.mlr
spread.tsv   = $(genes) --spurious 9 | @variants.sh edm-screen --projections 20 | $(MLR) put -f @relation.mlr
methods.tsv  = @methods.sh gen-dynamics edm-select $(call sized,2 4 4 50 100,8 6 13 50 500) {shard}
paper.txt    = $(call paper,$(MLR) put -q -f @paper.mlr @variants.tsv @spread.tsv @methods.tsv)
figure3.svg  = $(call paper,@plot.sh @variants.gp @variants.tsv delta_nrmse)
figure4.svg  = $(call paper,@plot.sh @variants.gp @spread.tsv delta_sd)
figure5.svg  = $(call paper,@plot.sh @methods.gp @methods.tsv)

include ../rules.mk
