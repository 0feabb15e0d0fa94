# SPDX-License-Identifier: GPL-2.0-only

COMMAND := $(wildcard $(ROOT)/tools/dwunwind/*.c $(ROOT)/tools/dwunwind/*/*.c) \
	$(ROOT)/module/report/escape.c
COMMAND_LIBS := -ldw -lelf -lzstd -lz -ljansson -liberty -ldl -pthread

all: $(OUT)/dwunwind

$(OUT)/dwunwind: $(call objects,$(COMMAND) $(PORTABLE))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COMMAND_LIBS)

$(OUT)/obj/tools/dwunwind/main.o: HOST_FLAGS += -DDWU_VERSION='"$(file <$(ROOT)/VERSION)"'
$(OUT)/obj/tools/dwunwind/main.o: $(ROOT)/VERSION
