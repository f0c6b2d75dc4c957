# make fuzz: runs each libFuzzer target, or those in FUZZ_TARGETS, for FUZZ_SECONDS (docs/fuzzing.md).

FUZZ_TARGETS ?= $(basename $(notdir $(wildcard tools/fuzz/targets/*.c)))
FUZZ_SECONDS ?= 60
FUZZ_CC ?= clang-19
FUZZ = $(BUILD)/fuzz

.PHONY: fuzz
fuzz:
	@$(NEED) core fuzz
	+@$(AGAIN) -s $(FUZZ)/seeds.ok
	+@$(AGAIN) -s $(FUZZ_TARGETS:%=$(FUZZ)/targets/%) BUILD=$(FUZZ) CC='$(FUZZ_CC)' \
		CFLAGS='-O1 -gline-tables-only' \
		SANITIZE='-fsanitize=address,undefined,fuzzer-no-link'
	@$(MAKE) --no-print-directory -k $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ)/seeds.ok: tools/fuzz/seeds | all
	$< $(BUILD)/ascsim $(FUZZ)/seeds
	@touch $@

# Short inputs run quickly, and few faults need a long one.
FUZZ_LENGTH = 8192
fuzz-execute fuzz-npy fuzz-options: FUZZ_LENGTH = 512

fuzz-%:
	@mkdir -p $(FUZZ)/corpus/$* $(FUZZ)/found
	@$(FUZZ)/targets/$* $(FUZZ)/corpus/$* $(FUZZ)/seeds/$* -artifact_prefix=$(FUZZ)/found/$*- \
		-max_total_time=$(FUZZ_SECONDS) -max_len=$(FUZZ_LENGTH) -timeout=25 -rss_limit_mb=2048 \
		-len_control=0 -entropic_scale_per_exec_time=1 >$(FUZZ)/$*.log 2>&1 || { tail -n 60 $(FUZZ)/$*.log; false; }
	@echo "$*: $$(grep DONE $(FUZZ)/$*.log)"

# Tracing comparisons finds the keywords of a format. In loops over data it only costs time.
ifneq ($(findstring fuzzer,$(SANITIZE)),)
$(BUILD)/obj/pipes/%.o $(BUILD)/obj/memory/%.o $(BUILD)/obj/sim/%.o: \
	ALL_CFLAGS += -fno-sanitize-coverage=trace-cmp
endif

FUZZ_WRAPPED = file_read file_write file_exists limit_set pool_sparse pool_pages

$(BUILD)/lib/libfuzz.a: $(filter-out %/main.o,$(call objects,tools/fuzz/*.c tools/command/*.c \
	tools/fix/*.c)) $(TOOLS) $(call objects,$(addprefix tools/view/,input.c load.c scanner.c trace.c view.c))

$(BUILD)/targets/%: $(BUILD)/obj/tools/fuzz/targets/%.o $(BUILD)/lib/libfuzz.a $(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $(FUZZ_WRAPPED:%=-Wl,--wrap=%,-u,__wrap_%)
