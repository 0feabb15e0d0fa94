// SPDX-License-Identifier: GPL-2.0-only
/* A DWARF expression, evaluated. If it reduces to a fixed form, that must have the same value. */

#include "dwarf/expression.h"
#include "fuzz.h"
#include "program/evaluate.h"

static bool any_word(const struct dwu_memory *memory, u64 address, u64 *value)
{
	*value = ~address;
	return address % 5;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct dwu_step step = { .memory.read = any_word, .regs.known = ~BIT(5) & U32_MAX };
	struct dwu_cursor block = dwu_cursor(data, size);
	struct dwu_place place;
	u64 value, wanted;
	unsigned int reg;

	for (reg = 0; reg < DWU_NR_REGS; reg++)
		step.regs.value[reg] = (u64)reg << 40;
	dwu_evaluate(block, &step, DWU_NR_REGS, &step.regs.value[1], &value);
	if (dwu_evaluate(block, &step, DWU_NR_REGS, NULL, &value) ||
	    !dwu_expression_reduce(block, DWU_IS, &place) || place.base >= DWU_NR_REGS)
		return 0;
	wanted = step.regs.value[place.base] + place.offset;
	assert(value == (place.how == DWU_AT ? ~wanted : wanted));
	return 0;
}
