# make calibrate: the timing model against published measurements (docs/timing.md).

.PHONY: calibrate
calibrate: $(BUILD)/calibrate
	@$< tools/calibrate

$(BUILD)/calibrate: $(call objects,tools/calibrate/*.c) $(BUILD)/lib/libascsim.a
	$(LINK)

run-timing_test: $(BUILD)/calibrate
