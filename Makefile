# make          builds the tools into build/bin
# make demo     runs every pipeline on its sample; out/index.html links the reports
# make test     runs the tests, also under AddressSanitizer and UBSan
# make lint     checks format and style, and builds with warnings as errors
# make bench    times the tools against their peers; CASES= picks some
# make install  copies the tools and pipelines to PREFIX
#
# demo, test, lint and bench first install the Debian packages that they lack.

BUILD = build
PREFIX = /usr/local
CFLAGS = -O3 -g

# Unfused multiplication and addition give the same sums under every instruction set.
LANGUAGE = -std=c17 -D_GNU_SOURCE -Ilib -fopenmp -ffp-contract=off -fno-math-errno -fno-trapping-math
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
           -Wformat=2 -Wvla -Wundef -Wwrite-strings
# Each tool loads only the libraries that it calls. lib/num/blas.h says how OpenBLAS gets behind GSL.
# libgomp is linked statically so that lib/cli/options.c can set its defaults before it starts.
LIBRARIES = -l:libgomp.a -Wl,--as-needed -lcsv -lunistring -lgsl -lopenblas -lm
SANITIZE = -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

MAKEFLAGS += --no-print-directory --no-builtin-rules
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += --jobs=$(shell nproc)
endif

SOURCES := $(wildcard lib/*/*.c)
TOOLS := $(patsubst tools/%.c,$(BUILD)/bin/%,$(wildcard tools/*.c))
UNITS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
PROGRAMS := $(SOURCES) $(wildcard tools/*.c tests/unit/*.c tests/bench/*.c)
HEADERS := $(wildcard lib/*/*.h tests/unit/*.h)
SCRIPTS := pipelines/phasepipe .ci/run $(wildcard .ci/*.sh pipelines/*.sh pipelines/*/*.sh tests/*.sh \
                                                  tests/*.bash tests/*.bats tests/bench/*.sh)
LIBRARY = $(BUILD)/libphasepipe.a

.PHONY: all units demo test lint tidy bench install clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(TOOLS) $(BUILD)/bin/phasepipe
units: $(UNITS)

$(BUILD)/obj/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "cc $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(LIBRARY): $(SOURCES:%.c=$(BUILD)/obj/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

link = mkdir -p $(@D) && $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/bin/%: $(BUILD)/obj/tools/%.o $(LIBRARY)
	@$(link)

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $(LIBRARY)
	@$(link)

$(BUILD)/bin/phasepipe:
	@mkdir -p $(@D)
	@ln -sfr pipelines/phasepipe $@

demo:
	@.ci/packages.sh build pipelines
	@$(MAKE) all
	@pipelines/demo.sh

test:
	@.ci/packages.sh build pipelines test
	@$(MAKE) all
	@$(MAKE) all units BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)'
	@tests/run.sh $(BUILD)

lint:
	@.ci/packages.sh build lint
	@echo clang-format
	@clang-format --dry-run --Werror $(PROGRAMS) $(HEADERS)
	@echo shellcheck
	@shellcheck --external-sources --source-path=SCRIPTDIR $(SCRIPTS)
	@.ci/ruff.sh
	@$(MAKE) all tidy BUILD=$(BUILD)/strict CFLAGS='-O1 -Werror'

tidy: $(PROGRAMS:%.c=$(BUILD)/tidy/%.ok)

$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	@echo "clang-tidy $<"
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=20000
	@touch $@

bench:
	@.ci/packages.sh build bench
	@$(MAKE) all >&2
	@tests/bench/run.sh $(CASES)

install: all
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(DESTDIR)$(PREFIX)/share/phasepipe"
	install -m 755 $(TOOLS) "$(DESTDIR)$(PREFIX)/bin"
	cp -R pipelines samples "$(DESTDIR)$(PREFIX)/share/phasepipe"
	ln -sf ../share/phasepipe/pipelines/phasepipe "$(DESTDIR)$(PREFIX)/bin/phasepipe"

clean:
	rm -rf build

-include $(PROGRAMS:%.c=$(BUILD)/obj/%.d)
