# The rules of every pipeline; README.md beside this file says how to write one.
#
# A stage is a variable that is named after the file it makes. Its value is a shell command that
# writes that file to standard output, and in which @NAME stands for another stage's file.

# Text as one word of the shell.
quote = '$(subst ','\'',$1)'

# $(call input,FILE,SAMPLE) is the user's file, or else one of samples/. The file may be gzipped, a pipe
# or a folder, and any number of stages may read it.
input = $(if $1,$(call quote,$(call readable,$1)),@samples/$2)
readable = $(if $(PHASEPIPE_CALLER),$(shell "$$PHASEPIPE_SHARE"/input.sh $(call quote,$1))$(if \
    $(filter 0,$(.SHELLSTATUS)),,$(error $1 could not be read to its end)))

# $(call option,NAME,VALUE) is nothing if the value is empty.
option = $(if $2,--$1 $(call quote,$2))

# $(call sized,SMALL,PAPER) picks by SIZE.
sized = $(if $(filter paper,$(SIZE)),$2,$1)

# $(call forecast,COMMAND,ORIGINS) runs a forecaster on cases.tsv, which it gets on standard input.
# Its options take the place of {origins} and {horizon}, or else go at the end.
place = $(if $(findstring {$1},$3),$(subst $(if $2,, ){$1},$(call option,$1,$2),$3),$3$(if $2, $(call option,$1,$2)))
forecast = < @cases.tsv $(call place,horizon,$(HORIZON),$(call place,origins,$2,$1))

# Passes on a table of one graph, and fails on one of several.
one_graph = awk -f @one-graph.awk

# Miller, reading and writing our tables.
MLR = mlr --csv --fs tab --lazy-quotes

given := $(strip $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name))))
ifneq ($(given),)
unexport $(given)
endif
MAKEOVERRIDES :=
.PHONY: all FORCE

ifndef PHASEPIPE_CALLER
# Plain make in the pipeline's folder hands over to the launcher. In the checkout, results go to the
# top-level out/.
rules_file := $(subst Makefile ,,$(strip $(MAKEFILE_LIST)))
default_out := $(if $(filter ../rules.mk,$(rules_file)),OUT=../../out/"$${PWD$(shell echo '##')*/}")
all:
	+@"$$(dirname $(call quote,$(rules_file)))"/phasepipe ./ \
	    $(if $(filter help,$(MAKECMDGOALS)),help) $(default_out) $(filter-out all help,$(MAKECMDGOALS)) \
	    $(foreach name,$(given),$(call quote,$(name)=$(value $(name))))
$(filter-out all,$(MAKECMDGOALS)): all ; @:
else

ifneq ($(filter-out sample paper,$(if $(filter-out environment,$(origin SIZE)),$(SIZE))),)
$(error SIZE is sample or paper, not '$(SIZE)')
endif

stages := $(filter %.tsv %.csv %.txt %.svg,$(.VARIABLES))
report.html = @report.sh @page.html
stage = "$$PHASEPIPE_SHARE"/stage.sh

# The plan has words such as a.tsv:|b.tsv for "needs", and a.tsv:FORCE for a stage that must run.
# Settling that here keeps make -n and make -q truthful.
plan := $(shell $(stage) plan $(call quote,$(patsubst all,report.html,$(or $(MAKECMDGOALS),all))) \
    $(foreach name,$(stages) report.html,$(name) $(call quote,$($(name)))))
ifneq ($(.SHELLSTATUS),0)
$(error nothing was run)
endif

all: report.html
$(foreach rule,$(plan),$(eval $(rule)))

$(stages) report.html:
	@$(stage) run $@ $(call quote,$($@)) $|
endif
