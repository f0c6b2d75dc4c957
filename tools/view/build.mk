# The viewer. Without SDL2 and SDL2_ttf it is left out, and `ascsim view` says what to install.

VIEW = $(call objects,tools/view/*.c)
VIEW_WITHOUT_SDL = $(filter-out $(addprefix %/,main.o window.o canvas.o draw.o draw_rows.o),$(VIEW))

ifneq ($(shell $(CC) $(CPPFLAGS) -E -include SDL2/SDL_ttf.h -x c /dev/null >/dev/null 2>&1 && echo found),)
all: $(BUILD)/libexec/ascsim-view

$(BUILD)/libexec/ascsim-view: $(VIEW) $(call objects,tools/options.c tools/terminal.c) \
		$(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK) -lSDL2_ttf -lSDL2
endif

$(BUILD)/tests/view_test: $(BUILD)/obj/tests/view_test.o $(VIEW_WITHOUT_SDL) \
		$(BUILD)/lib/libtest.a $(BUILD)/lib/libascsim.a
	@mkdir -p $(@D)
	$(LINK) $$(pkg-config --libs check)

# The trace engine of Chrome's DevTools, as an outside reader of our traces.
TRACE_ENGINE = build/validators/trace/node_modules/@paulirish/trace_engine
run-timeline_test: $(TRACE_ENGINE)
$(TRACE_ENGINE):
	@echo "Installing a trace parser into build/validators/trace with npm"
	npm install --silent --no-audit --no-fund --prefix build/validators/trace @paulirish/trace_engine@0.0.65

# The picture in the README, which goes stale when the timing model or the viewer changes.
.PHONY: screenshot
screenshot: $(BUILD)/ascsim $(BUILD)/libexec/ascsim-view
	$< run examples/buffering.s --quiet -D BUFFERS=1 --trace $(BUILD)/single-buffer.json
	$< run examples/buffering.s --quiet -D BUFFERS=2 --trace $(BUILD)/double-buffer.json
	$< view $(BUILD)/single-buffer.json $(BUILD)/double-buffer.json --size 1200x496 \
		--screenshot docs/buffering.png
