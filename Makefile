# make          build build/ascsim; installs nothing
# make NPU=1    also build the back end for a real card, with CANN in ASCEND_HOME_PATH
# make demo     check a correct and a racy kernel
# make test     run every test, also under ASan and UBSan
# make test-threads  run the threaded path under ThreadSanitizer
# make test-arm  check under qemu that an Arm host gets the same bits
# make fuzz     run each fuzz target under ASan and UBSan
# make bench    measure speed against baselines
# make lint     check formatting, and run the linters
# make install    into PREFIX (/usr/local) under DESTDIR; also uninstall, dist and deb
# make docs     write the pages that come from tables
# make calibrate  compare the timing model with published measurements
#
# demo, test, bench and lint install missing packages on Debian and Ubuntu, saying so first.

BUILD ?= build
CFLAGS ?= -O2 -g
# Contraction is off because results must have the same bits on every host.
ALL_CFLAGS = -std=c11 -D_GNU_SOURCE -I. -fPIC -fno-semantic-interposition -ffp-contract=off \
	-fno-math-errno $(WARNINGS) $(SANITIZE) $(CPPFLAGS) $(CFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla $(WERROR)
LIBS = -ljansson -lz -lm -ldl -pthread
LINK = $(CC) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(LIBS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

LIBRARY = $(call objects,base/*.c isa/*.c memory/*.c pipes/*.c pipes/*/*.c sim/*.c \
	$(addsuffix *.c,$(filter-out sim/npu/,$(wildcard sim/*/))) \
	traces/*.c frontends/ascendc/*.c frontends/lib/*.c frontends/tile/*.c frontends/tile/*/*.c)
TOOLS = $(call objects,tools/*.c)
TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*_test.c))

.PHONY: all demo test test-threads check bench lint tidy format docs clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/ascsim

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/lib/%.a:
	@mkdir -p $(@D)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/lib/libascsim.a: $(LIBRARY)
$(BUILD)/lib/libtest.a: $(call objects,tests/support/*.c)

$(BUILD)/ascsim: $(call objects,tools/command/*.c tools/fix/*.c) $(TOOLS) $(BUILD)/lib/libascsim.a
	$(LINK)

include $(wildcard sim/*/build.mk frontends/*/build.mk tools/*/build.mk tests/*/build.mk)

$(BUILD)/obj/tests/%.o: ALL_CFLAGS += -DBUILD_DIR='"$(BUILD)"'
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/lib/libtest.a $(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK) $$(pkg-config --libs check)

$(BUILD)/obj/tests/simd_test.o: WARNINGS += -Wno-psabi

# A target that installs packages starts make again, so that it sees them.
NEED = CC='$(CC)' tools/scripts/need
AGAIN = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(shell nproc))

demo:
	@$(NEED) core
	+@$(AGAIN) -s $(BUILD)/ascsim
	$(BUILD)/ascsim build examples/add.s -o $(BUILD)/kernel.bin
	$(BUILD)/ascsim run $(BUILD)/kernel.bin
	@echo; echo "The same kernel with one flag missing; ascsim exits with 1."
	$(BUILD)/ascsim build examples/add.s -D RACY -o $(BUILD)/racy.bin
	$(BUILD)/ascsim run $(BUILD)/racy.bin; test $$? = 1

test:
	@$(NEED) core ascendc view test
	+@$(AGAIN) -s -O check
	+@$(AGAIN) -s -O check BUILD=$(BUILD)/sanitized \
		SANITIZE='-fsanitize=address,undefined -fno-sanitize-recover=all'

test-threads:
	@$(NEED) core ascendc test
	+@$(AGAIN) -s run-threads_test BUILD=$(BUILD)/threads SANITIZE=-fsanitize=thread

# One pass over the tests; `make run-NAME_test` runs one program.
check: $(patsubst $(BUILD)/tests/%,run-%,$(filter-out $(SKIPPED_TESTS),$(TESTS)))
run-%: $(BUILD)/tests/% all
	@$<

# Microsoft's SARIF validator, with the schema and GitHub's rules.
SARIF_TOOL = build/validators/node_modules/@microsoft/sarif-multitool
run-validators_test: $(SARIF_TOOL)
$(SARIF_TOOL):
	@echo "Installing the SARIF validator into build/validators with npm"
	npm install --silent --no-audit --no-fund --prefix build/validators @microsoft/sarif-multitool@5.7.0

$(BUILD)/obj/tools/bench/%.o: ALL_CFLAGS += $$(pkg-config --cflags openblas)
$(BUILD)/bench: $(call objects,tools/bench/*.c) $(BUILD)/lib/libascsim.a
	$(LINK) $$(pkg-config --libs openblas)

bench:
	@$(NEED) core bench
	+@$(AGAIN) -s $(BUILD)/ascsim $(BUILD)/bench
	@$(BUILD)/bench $(BUILD)/ascsim

SOURCE_DIRS = base isa memory pipes sim traces frontends tools tests examples
sources = $(shell find $(SOURCE_DIRS) -name '$(1)')
FORMATTED = $(call sources,*.[ch]) $(call sources,*.inc) $(call sources,*.asc)

format:
	clang-format-19 -i $(FORMATTED)

lint:
	@$(NEED) core ascendc view test bench lint
	@clang-format-19 --dry-run -Werror $(FORMATTED)
	shellcheck .ci/run tools/scripts/* tools/package/install tools/package/deb tests/npu/bin/* tests/arm/compare tools/fuzz/seeds
	tools/scripts/layers
	flake8 --max-line-length 100 $(SOURCE_DIRS)
	+@$(AGAIN) -s -O tidy

tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(call sources,*.c))
$(BUILD)/tidy/%.ok: %.c .clang-tidy $(call sources,*.h)
	@mkdir -p $(@D)
	clang-tidy-19 --quiet $< -- -std=c11 -D_GNU_SOURCE -I. $(WARNINGS) -DBUILD_DIR='"build"' \
		-isystem $(LLVM_INCLUDE) -isystem frontends/ascendc/include -idirafter sim \
		$$(pkg-config --cflags openblas | sed 's/-I/-isystem /') 2>$@.log \
		|| { cat $@.log; false; }
	@touch $@

docs: $(BUILD)/ascsim
	$(BUILD)/ascsim isa > docs/instructions.md
	$(BUILD)/ascsim explain all > docs/rules.md

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
