# The second model of ordering, for the tests that compare the checker with it or mutate kernels.
MODEL_TESTS = $(BUILD)/tests/model_test $(BUILD)/tests/mutation_test $(BUILD)/tests/fix_mutants_test

$(MODEL_TESTS): $(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(call objects,tests/model/*.c) \
		$(BUILD)/lib/libtest.a $(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK) $$(pkg-config --libs check)
