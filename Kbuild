# SPDX-License-Identifier: GPL-2.0-only

ifeq ($(filter x86 arm64,$(SRCARCH)),)
$(error dwunwind supports x86_64 and arm64 kernels only)
endif

obj-m := dwunwind.o

sources := $(wildcard $(src)/module/*.c $(src)/module/*/*.c $(src)/arch/$(SRCARCH)/*.c)
dwunwind-y := $(sort $(sources:$(src)/%.c=%.o))

ccflags-y += -I$(src) -I$(src)/module -I$(src)/include -I$(src)/arch/$(SRCARCH)
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt' -D'DWU_VERSION="$(file <$(src)/VERSION)"'
CHECKFLAGS += -D__builtin_dwarf_cfa\(\)=NULL

# The crash path must not call into tracers, and our own frames need CFI in any kernel.
ccflags-remove-y += $(CC_FLAGS_FTRACE)
ccflags-y += -g
