# SPDX-License-Identifier: GPL-2.0-only

$(OUT)/cfi-oracle: $(call objects,$(wildcard $(ROOT)/tools/testing/oracle/*.c) $(PORTABLE))
	$(CC) $(LDFLAGS) -o $@ $^ -ldw -lelf -lz -lzstd

.PHONY: cfi-oracle
cfi-oracle: $(OUT)/cfi-oracle
