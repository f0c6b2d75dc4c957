$(BUILD)/tests/released_test: $(BUILD)/obj/tests/released_test.o $(VIEW_WITHOUT_SDL) \
		$(BUILD)/lib/libtest.a $(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK) $$(pkg-config --libs check)
