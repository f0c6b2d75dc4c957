# The back end for a real card: `make NPU=1`, with CANN in ASCEND_HOME_PATH.

NPU_SOURCES = $(wildcard sim/npu/*.c)

# npu_library(CANN's include directory, CANN's home)
npu_library = $(CC) $(ALL_CFLAGS) -shared -isystem '$(1)' -DCANN_HOME='"$(2)"' $(LDFLAGS) -o $@ \
	$(NPU_SOURCES) $(BUILD)/lib/libascsim.a $(LIBS) -Wl,--version-script=sim/npu/exports.map
NPU_INPUTS = $(NPU_SOURCES) $(wildcard sim/npu/*.h sim/npu/*.def) $(BUILD)/lib/libascsim.a

ifeq ($(NPU),1)
ifeq ($(ASCEND_HOME_PATH),)
$(error NPU=1 needs CANN: source its set_env.sh, which sets ASCEND_HOME_PATH)
endif
ifeq ($(shell test -f '$(ASCEND_HOME_PATH)/include/acl/acl.h' && echo found),)
$(error NPU=1 needs CANN, but ASCEND_HOME_PATH=$(ASCEND_HOME_PATH) has no include/acl/acl.h)
endif

all: $(BUILD)/lib/libascsim_npu.so
$(BUILD)/lib/libascsim_npu.so: $(NPU_INPUTS)
	$(call npu_library,$(ASCEND_HOME_PATH)/include,$(ASCEND_HOME_PATH))
endif

.PHONY: npu-report
npu-report:
	+@$(AGAIN) -s NPU=1
	tools/scripts/npu-report $(BUILD)/ascsim
