// SPDX-License-Identifier: GPL-2.0-only
/* The DWARF expressions of CFI: DWARF 5, 2.5 and 6.4.2. */

#include "dwarf/expression.h"

enum {
	OP_DEREF = 0x06,
	OP_BREG0 = 0x70,
	OP_BREG31 = 0x8f,
	OP_BREGX = 0x92,
};

bool dwu_expression_reduce(struct dwu_cursor block, enum dwu_how how, struct dwu_place *place)
{
	u8 op = dwu_u8(&block);
	s64 offset;
	u64 reg;

	if (op >= OP_BREG0 && op <= OP_BREG31)
		reg = op - OP_BREG0;
	else if (op == OP_BREGX)
		reg = dwu_uleb(&block);
	else
		return false;
	offset = dwu_sleb(&block);
	if (how == DWU_IS && dwu_left(&block)) {
		if (dwu_u8(&block) != OP_DEREF)
			return false;
		how = DWU_AT;
	}
	*place = (struct dwu_place){ .offset = offset, .how = how, .base = dwu_base(reg) };
	return !block.failed && !dwu_left(&block) && offset == place->offset;
}
