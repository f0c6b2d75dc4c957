# The parts of the Ascend C front end that lie outside the command: our headers, the lowering
# program, the host library, and the stand-ins for the vendor's compiler and toolkit. Without LLVM's
# development files they are left out, and the command says what to install when it meets Ascend C.

ifndef LLVM_CONFIG
LLVM_CONFIG := $(firstword $(foreach name,llvm-config-19 llvm-config-20 llvm-config,\
	$(shell command -v $(name))))
endif
LLVM_INCLUDE := $(if $(LLVM_CONFIG),$(shell $(LLVM_CONFIG) --includedir))
LLVM_MAJOR := $(if $(LLVM_CONFIG),$(firstword $(subst ., ,$(shell $(LLVM_CONFIG) --version))))

ifneq ($(and $(wildcard $(LLVM_INCLUDE)/llvm-c/Core.h),$(filter 19 2%,$(LLVM_MAJOR))),)

all: $(BUILD)/include $(BUILD)/aliases $(BUILD)/libexec/ascsim-lower $(BUILD)/lib/libascsim_host.so \
	$(BUILD)/libexec/ascsim-cc $(BUILD)/cmake $(BUILD)/cann

$(BUILD)/include:
	@mkdir -p $(@D)
	ln -sfn "$(CURDIR)/frontends/ascendc/include" $@

$(BUILD)/aliases: frontends/ascendc/aliases.txt tools/scripts/aliases
	tools/scripts/aliases $< $@

$(BUILD)/cmake: $(wildcard tools/cc/cmake/*)
	@rm -rf $@ && mkdir -p $@
	cp $^ $@

# A directory's date changes when it gains a header.
$(BUILD)/cann: tools/scripts/toolkit tools/cc/set_env.sh $(BUILD)/aliases \
		$(shell find frontends/ascendc/include -type d) | $(BUILD)/include
	$< $(BUILD)

$(BUILD)/libexec/ascsim-cc: $(call objects,tools/cc/*.c) $(TOOLS) $(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK)

$(BUILD)/obj/frontends/ascendc/toolchain.o: ALL_CFLAGS += -DLLVM_MAJOR=$(LLVM_MAJOR) \
	-DLLVM_BINDIR='"$(shell $(LLVM_CONFIG) --bindir)"'
$(BUILD)/obj/frontends/ascendc/lower/%.o: ALL_CFLAGS += -isystem $(LLVM_INCLUDE)

$(BUILD)/libexec/ascsim-lower: $(call objects,tools/lower/*.c frontends/ascendc/lower/*.c) \
		$(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK) $(shell $(LLVM_CONFIG) --ldflags --libs) -Wl,-rpath,$(shell $(LLVM_CONFIG) --libdir)

# A shared library, so that users' programs link quickly and see none of our own symbols. Those
# programs have no sanitizer's runtime, so it is always built without. It finds the other parts
# beside its real path, so the link is a hard one.
ifeq ($(SANITIZE),)
$(BUILD)/lib/libascsim_host.so: $(call objects,tools/host/*.c) $(TOOLS) \
		$(call objects,tools/cc/arguments.c) \
		$(BUILD)/lib/libascsim.a tools/host/exports.map
	$(CC) -shared $(LDFLAGS) -o $@ $(filter %.o %.a,$^) $(LIBS) -pthread \
		-Wl,-z,nodelete,--no-undefined -Wl,--version-script=tools/host/exports.map
else
.PHONY: plain-host-library
plain-host-library:
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/plain SANITIZE= $(BUILD)/plain/lib/libascsim_host.so
$(BUILD)/lib/libascsim_host.so: plain-host-library
	@mkdir -p $(@D)
	@ln -f $(BUILD)/plain/lib/libascsim_host.so $@
endif

endif
