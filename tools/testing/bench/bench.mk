# SPDX-License-Identifier: GPL-2.0-only

$(OUT)/walker-bench: $(call objects,$(ROOT)/tools/testing/bench/walker.c $(PORTABLE))
	$(CC) $(LDFLAGS) -o $@ $^ -lelf -lz -lunwind
