# make test-arm: cross-compiles for 64-bit Arm, and runs under qemu-user. On Debian it needs
# `dpkg --add-architecture arm64`, and then gcc-aarch64-linux-gnu, qemu-user, zlib1g-dev:arm64,
# libjansson-dev:arm64 and check:arm64.
ARM = $(BUILD)/arm
ARM_TESTS = $(addprefix $(ARM)/tests/,simd_test number_test effects_vector_test effects_cube_test)

.PHONY: test-arm
test-arm: all
	+@PKG_CONFIG_LIBDIR=/usr/lib/aarch64-linux-gnu/pkgconfig $(AGAIN) -s BUILD=$(ARM) \
		CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar $(ARM)/ascsim $(ARM_TESTS)
	for test in $(ARM_TESTS); do qemu-aarch64 $$test || exit; done
	tests/arm/compare $(BUILD)/ascsim $(ARM)/ascsim
