// SPDX-License-Identifier: GPL-2.0-only
/* Formulas: what is left of DWARF's location expressions after `dwunwind prepare`. */

#include "source/formula.h"

/* Return how many bytes of code the formula holds for, or 0 for all that remain. */
u64 dwu_formula_read(struct dwu_cursor *cursor, struct dwu_formula *formula)
{
	u8 head = dwu_u8(cursor);

	formula->base = head & DWU_FORMULA_BASE;
	formula->key = dwu_base_has_key(formula->base) ? dwu_uleb(cursor) : 0;
	formula->offset = head & DWU_FORMULA_OFFSET ? dwu_sleb(cursor) : 0;
	formula->load = head & DWU_FORMULA_LOAD ? dwu_u8(cursor) : 0;
	formula->op = head & DWU_FORMULA_OP ? dwu_u8(cursor) : DWU_OP_NONE;
	formula->operand = head & DWU_FORMULA_OP ? dwu_sleb(cursor) : 0;
	if (formula->base >= DWU_NR_BASES || formula->load > sizeof(u64) ||
	    formula->op >= DWU_NR_OPERATORS)
		dwu_cursor_fail(cursor);
	if (cursor->failed)
		formula->base = DWU_FROM_NONE;
	return head & DWU_FORMULA_LENGTH ? dwu_uleb(cursor) : 0;
}

/*
 * Consume one parameter's formulas, and keep the one for @offset bytes into the
 * scope. Return whether it is the only one.
 */
bool dwu_formula_select(struct dwu_cursor *locations, u64 offset, struct dwu_formula *formula)
{
	u64 length = dwu_formula_read(locations, formula);
	struct dwu_formula later;
	bool is_alone = !length;

	for (; length && offset >= length; length = dwu_formula_read(locations, formula))
		offset -= length;
	while (length)
		length = dwu_formula_read(locations, &later);
	return is_alone;
}

/* Find what a call passes under @key, in that call's block of values. */
bool dwu_formula_passed(struct dwu_cursor values, u32 key, struct dwu_formula *formula)
{
	while (dwu_left(&values)) {
		bool wanted = dwu_uleb(&values) == key;

		dwu_formula_read(&values, formula);
		if (wanted)
			return true;
	}
	return false;
}

u64 dwu_operate(enum dwu_operator op, u64 left, u64 right)
{
	switch (op) {
	case DWU_OP_ADD:
		return left + right;
	case DWU_OP_MUL:
		return left * right;
	case DWU_OP_AND:
		return left & right;
	case DWU_OP_OR:
		return left | right;
	case DWU_OP_XOR:
		return left ^ right;
	case DWU_OP_SHR:
		return right < 64 ? left >> right : 0;
	case DWU_OP_SAR:
		return (s64)left >> min_t(u64, right, 63);
	case DWU_OP_EQ:
		return left == right;
	case DWU_OP_NE:
		return left != right;
	default:
		return left;
	}
}

/* Whole aligned words only, so that a small value at a stack's very end can be read. */
static bool load(const struct dwu_memory *memory, u64 address, u32 size, u64 *value)
{
	u32 skew = address % sizeof(u64);
	u64 high;

	if (!memory->read(memory, address - skew, value))
		return false;
	*value >>= skew * 8;
	if (skew + size > sizeof(u64)) {
		if (!memory->read(memory, address - skew + sizeof(u64), &high))
			return false;
		*value |= high << (64 - skew * 8);
	}
	*value = dwu_narrow(*value, size, false);
	return true;
}

/* Turn @value from the formula's base plus offset into its result. */
bool dwu_formula_finish(const struct dwu_formula *formula, const struct dwu_memory *memory,
			u64 *value)
{
	if (formula->load && !load(memory, *value, formula->load, value))
		return false;
	*value = dwu_operate(formula->op, *value, formula->operand);
	return true;
}
