/* SPDX-License-Identifier: GPL-2.0-only */
/* Decoding a formula, and the steps of working one out that need no frame. */
#ifndef DWU_SOURCE_FORMULA_H
#define DWU_SOURCE_FORMULA_H

#include "source/map.h"

u64 dwu_formula_read(struct dwu_cursor *cursor, struct dwu_formula *formula);
bool dwu_formula_select(struct dwu_cursor *locations, u64 offset, struct dwu_formula *formula);
bool dwu_formula_passed(struct dwu_cursor values, u32 key, struct dwu_formula *formula);

u64 dwu_operate(enum dwu_operator op, u64 left, u64 right);
bool dwu_formula_finish(const struct dwu_formula *formula, const struct dwu_memory *memory,
			u64 *value);

/* The low @size bytes of @value, widened again. @size is 1 to 8. */
static inline u64 dwu_narrow(u64 value, u32 size, bool is_signed)
{
	u32 top = size * 8 - 1;

	return is_signed ? (u64)sign_extend64(value, top) : value & GENMASK(top, 0);
}

#endif /* DWU_SOURCE_FORMULA_H */
