$(BUILD)/lib/libascsim.a: $(call objects,frontends/operator/*.c)
