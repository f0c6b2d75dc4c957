# make          build build/ascsim; installs nothing
# make demo     check a correct and a racy kernel
# make test     run every test, also under ASan and UBSan
# make bench    measure speed against baselines
# make lint     check formatting, and run the linters

BUILD ?= build
CFLAGS ?= -O2 -g
# Contraction is off because results must have the same bits on every host.
ALL_CFLAGS = -std=c11 -D_GNU_SOURCE -I. -fPIC -fno-semantic-interposition -ffp-contract=off \
	-fno-math-errno $(WARNINGS) $(SANITIZE) $(CPPFLAGS) $(CFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla $(WERROR)
LIBS = -ljansson -lz -lm
LINK = $(CC) $(SANITIZE) $(LDFLAGS) -o $@ $^ $(LIBS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

LIBRARY = $(call objects,base/*.c isa/*.c memory/*.c pipes/*.c sim/*.c traces/*.c \
	frontends/ascendc/*.c)
TOOLS = $(call objects,tools/*.c)
TESTS = $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*_test.c))

.PHONY: all check clean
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

$(BUILD)/ascsim: $(call objects,tools/command/*.c) $(TOOLS) $(BUILD)/lib/libascsim.a
	$(LINK)

-include frontends/ascendc/build.mk tests/model/build.mk

$(BUILD)/obj/tests/%.o: ALL_CFLAGS += -DBUILD_DIR='"$(BUILD)"'
$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/lib/libtest.a $(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK) $$(pkg-config --libs check)

# One pass over the tests; `make run-NAME_test` runs one program.
check: $(patsubst $(BUILD)/tests/%,run-%,$(TESTS))
run-%: $(BUILD)/tests/% all
	@$<

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
