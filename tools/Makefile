# SPDX-License-Identifier: GPL-2.0-only
# Everything that runs in user space on the host. Each program has a *.mk beside its source.

ROOT := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))..)
OUT ?= $(ROOT)/build/host

CFLAGS ?= -O2 -g
HOST_FLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Wno-unused-parameter -Wno-sign-compare \
	-Wno-missing-field-initializers \
	-I$(ROOT) -I$(ROOT)/module -I$(ROOT)/tools/include -MMD -MP

PORTABLE := $(wildcard $(patsubst %,$(ROOT)/module/%/*.c,dwarf elf program source table walk) \
	$(ROOT)/arch/*/*abi.c $(ROOT)/arch/*/user_decode.c)

# $(call objects,SOURCES[,VARIANT])
objects = $(patsubst $(ROOT)/%.c,$(OUT)/$(or $(2),obj)/%.o,$(1))

.DEFAULT_GOAL := all
.PHONY: all
all:

$(OUT)/obj/%.o: $(ROOT)/%.c
	@mkdir -p $(@D)
	$(CC) $(HOST_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

include $(wildcard $(ROOT)/tools/*/*.mk $(ROOT)/tools/testing/*/*.mk)
-include $(shell find $(OUT) -name '*.d' 2>/dev/null)
