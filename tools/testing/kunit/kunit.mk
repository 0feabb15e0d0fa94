# SPDX-License-Identifier: GPL-2.0-only
# The KUnit suites, as a host program under ASan and UBSan.

KUNIT_SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
KUNIT_SOURCES := $(filter-out %/module.c %.mod.c,$(wildcard $(ROOT)/kunit/*.c)) \
	$(ROOT)/tools/testing/kunit/runner.c

$(OUT)/kunit/%.o: $(ROOT)/%.c
	@mkdir -p $(@D)
	$(CC) $(HOST_FLAGS) -I$(ROOT)/tools/testing/kunit -Og -g $(KUNIT_SANITIZE) -c -o $@ $<

$(OUT)/kunit-host: $(call objects,$(KUNIT_SOURCES) $(PORTABLE),kunit)
	$(CC) $(KUNIT_SANITIZE) -o $@ $^ -lz

.PHONY: kunit
kunit: $(OUT)/kunit-host
	$<
