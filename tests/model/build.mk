# The second model of ordering, for the two tests that compare the checker with it.
MODEL_TESTS = $(BUILD)/tests/model_test $(BUILD)/tests/mutation_test

$(MODEL_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(call objects,tests/model/*.c) \
		$(BUILD)/lib/libtest.a $(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK) $$(pkg-config --libs check)
