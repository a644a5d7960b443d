# make               builds the tools into build/bin
# make demo          runs every pipeline on its sample; out/index.html links the reports
# make test          runs the tests, also on a generic build under AddressSanitizer and UBSan
# make test-cluster  runs sharded pipelines on a private Slurm and on GNU parallel
# make test-ports    tests other builds: of OpenBLAS, by clang, and for aarch64; CASES= picks some
# make validate      measures every error rate that the manual states; CASES= picks families
# make lint          checks format, style and layers, and builds with warnings as errors
# make fuzz          fuzzes each parser for FUZZ_SECONDS
# make bench         times the tools against their peers; CASES= picks some
# make survey        times the tools and pipelines on inputs of many shapes and sizes; CASES= too
# make install       copies everything to DESTDIR and PREFIX; make uninstall removes it
# make dist, deb     pack the source, or a Debian package, into build/
# make conda         packs a conda package into the channel build/conda, with rattler-build
#
# All but make, install, uninstall and dist first try what they need, and install Debian's packages
# for what does not work.

BUILD = build
PREFIX = /usr/local
CFLAGS = -O3 -g
FUZZ_SECONDS = 600
VERSION = $(shell sed -n 's/^.define VERSION "\(.*\)"/\1/p' lib/cli/options.c)

# Unfused multiplication and addition give the same sums under every instruction set.
LANGUAGE = -std=c17 -D_GNU_SOURCE -Ilib -fopenmp -ffp-contract=off -fno-math-errno -fno-trapping-math \
           -fno-plt
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
           -Wformat=2 -Wvla -Wundef -Wwrite-strings
# Each tool loads only the libraries that it calls. lib/num/blas.h says how OpenBLAS gets behind GSL.
# libgomp is linked statically so that lib/cli/threads.c can set its defaults before it starts, and
# lib/num/blas.c says why omp_in_parallel is exported.
OPENMP = $(if $(findstring clang,$(shell $(CC) --version)),-fopenmp,-l:libgomp.a)
LIBRARIES = $(OPENMP) -Wl,--export-dynamic-symbol=omp_in_parallel@OMP_1.0 \
            -Wl,--as-needed -lcsv -lunistring -lopenblas -lgsl -lm -ldl
SANITIZE = -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

MAKEFLAGS += --no-print-directory --no-builtin-rules
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif

# In tools/, a name with a hyphen is a program, and any other file serves the programs beside it.
MAINS := $(wildcard tools/*/*-*.c)
SOURCES := $(filter-out $(MAINS),$(wildcard lib/*/*.c tools/*/*.c))
TOOLS := $(addprefix $(BUILD)/bin/,$(basename $(notdir $(MAINS))))
UNITS := $(patsubst tests/%.c,$(BUILD)/unit/%,$(filter-out tests/bench/% tests/fuzz/%,$(wildcard tests/*/*.c)))
PROGRAMS := $(wildcard lib/*/*.c tools/*/*.c tests/*/*.c)
PARSERS := $(notdir $(wildcard tests/fuzz/inputs/*))
HEADERS := $(wildcard lib/*/*.h tools/*/*.h tests/*.h tests/*/*.h)
SCRIPTS := pipelines/phasepipe .ci/run \
           $(wildcard $(foreach folder,.ci tools/* pipelines pipelines/* tests tests/*,\
                                $(folder)/*.sh $(folder)/*.ba[st][hs]))
LIBRARY = $(BUILD)/libphasepipe.a

.PHONY: all units demo test test-cluster test-ports validate lint tidy fuzz bench survey install uninstall dist deb \
        conda clean
.DELETE_ON_ERROR:
.SECONDARY:
.DEFAULT_GOAL = all

# A tool that needs a library of its own says so beside its source.
-include $(wildcard tools/*/*.mk)

all: $(TOOLS) $(BUILD)/bin/phasepipe
units: $(UNITS) $(PARSERS:%=$(BUILD)/replay/%)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(SOURCES:%.c=$(BUILD)/obj/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

link = mkdir -p $(@D) && $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(foreach main,$(MAINS:.c=),$(eval $(BUILD)/bin/$(notdir $(main)): $(BUILD)/obj/$(main).o $(LIBRARY) ; @$$(link)))

$(BUILD)/unit/%: $(BUILD)/obj/tests/%.o $(LIBRARY)
	@$(link)

# A fuzzer's harness takes the place of cli/message.c. With replay.c for libFuzzer, it runs saved inputs.
$(BUILD)/replay/%: $(addprefix $(BUILD)/obj/tests/fuzz/,%.o harness.o replay.o) $(LIBRARY)
	@$(link)

$(BUILD)/fuzz/%: $(addprefix $(BUILD)/obj/tests/fuzz/,%.o harness.o) $(LIBRARY)
	@$(link) -fsanitize=fuzzer

$(BUILD)/bin/phasepipe:
	@mkdir -p $(@D)
	@ln -sfr pipelines/phasepipe $@

demo:
	@tools/packaging/packages.sh build pipelines
	@$(MAKE) all
	@pipelines/demo.sh

test:
	@tools/packaging/packages.sh build pipelines test
	@$(MAKE) all
	@$(MAKE) all units BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' CPPFLAGS=-DPHASEPIPE_GENERIC
	@tests/run.sh $(BUILD)

validate:
	@tools/packaging/packages.sh build pipelines
	@$(MAKE) all >&2
	@tests/validate.sh $(BUILD) full $(CASES)

test-cluster:
	@tools/packaging/packages.sh build pipelines test cluster
	@$(MAKE) all
	@tests/cluster/run.sh

test-ports:
	@tools/packaging/packages.sh build pipelines test ports
	@$(MAKE) all
	@tests/ports/run.sh $(BUILD) $(CASES)

# The fuzzers need no threads.
fuzz:
	@tools/packaging/packages.sh build fuzz
	@$(MAKE) --keep-going $(PARSERS:%=fuzz-%) BUILD=$(BUILD)/fuzzing CC=clang WARNINGS=-w \
	    CFLAGS='$(SANITIZE) -fno-openmp -fsanitize=fuzzer-no-link'

fuzz-%: $(BUILD)/fuzz/%
	@tests/fuzz/run.sh $(BUILD) $(FUZZ_SECONDS) $*

lint:
	@tools/packaging/packages.sh build lint
	@echo clang-format
	@clang-format --dry-run --Werror $(PROGRAMS) $(HEADERS)
	@echo shellcheck
	@shellcheck --shell=bash --external-sources --source-path=SCRIPTDIR $(SCRIPTS)
	@.ci/ruff.sh
	@.ci/layers.sh
	@$(MAKE) all tidy BUILD=$(BUILD)/strict CFLAGS='-O1 -Werror'

tidy: $(PROGRAMS:%.c=$(BUILD)/tidy/%.ok)

$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	@echo "clang-tidy $<"
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=20000
	@touch $@

bench survey:
	@tools/packaging/packages.sh build pipelines bench
	@$(MAKE) all >&2
	@tests/bench/run.sh $@ $(CASES)

install: all
	@tools/packaging/install.sh install "$(DESTDIR)$(PREFIX)" $(BUILD)

uninstall:
	@tools/packaging/install.sh uninstall "$(DESTDIR)$(PREFIX)" $(BUILD)

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/phasepipe-$(VERSION).tar.gz --owner=0 --group=0 --sort=name \
	    --exclude=__pycache__ --transform 's|^|phasepipe-$(VERSION)/|S' \
	    Makefile *.md LICENSE lib tools pipelines samples tests .ci .clang-* .ruff.toml .gitignore

deb:
	@tools/packaging/packages.sh build deb
	@$(MAKE) all
	@tools/packaging/deb.sh $(BUILD) $(VERSION)

conda: dist
	@tools/packaging/packages.sh build
	@tools/packaging/conda.sh $(BUILD) $(VERSION)

clean:
	rm -rf build

-include $(PROGRAMS:%.c=$(BUILD)/obj/%.d)
