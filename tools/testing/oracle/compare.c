// SPDX-License-Identifier: GPL-2.0-only
/* Compares one of our rules with libdw's, which spells every rule as an expression. */

#include <dwarf.h>

#include "arch/x86/abi.h"
#include "compare.h"

static bool is_op(const Dwarf_Op *op, const Dwarf_Op *end, u8 atom)
{
	return op < end && op->atom == atom;
}

/* Consume a base and an offset into @place. Return NULL if the expression starts otherwise. */
static const Dwarf_Op *read_sum(const Dwarf_Op *op, const Dwarf_Op *end, struct dwu_place *place)
{
	bool from_cfa = is_op(op, end, DW_OP_call_frame_cfa);

	/* A register's own expression starts with the CFA too, and may leave it unused. */
	op += from_cfa;
	if (op < end && op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
		place->base = op->atom - DW_OP_breg0;
		place->offset = op->number;
		return op + 1;
	}
	if (is_op(op, end, DW_OP_bregx)) {
		place->base = dwu_base(op->number);
		place->offset = op->number2;
		return op + 1;
	}
	place->base = DWU_BASE_CFA;
	if (is_op(op, end, DW_OP_plus_uconst))
		place->offset = op++->number;
	return from_cfa ? op : NULL;
}

static struct dwu_place place_of(const Dwarf_Op *op, size_t count, enum dwu_how how)
{
	const Dwarf_Op *end = op + count;
	struct dwu_place place = {};

	if (!count)
		return place;
	if (op->atom == DW_OP_regx)
		return (struct dwu_place){ .how = DWU_IS, .base = dwu_base(op->number) };
	if (end[-1].atom == DW_OP_stack_value) {
		how = DWU_IS;
		end--;
	}
	op = read_sum(op, end, &place);
	if (op == end)
		place.how = how;
	else if (how == DWU_IS && op == end - 1 && op->atom == DW_OP_deref)
		place.how = DWU_AT;
	else
		place.how = how == DWU_IS ? DWU_IS_EXPRESSION : DWU_AT_EXPRESSION;
	return place;
}

static bool same_place(const struct dwu_place *ours, struct dwu_place theirs)
{
	if (ours->how != DWU_IS && ours->how != DWU_AT)
		return ours->how == theirs.how;
	return ours->how == theirs.how && ours->base == theirs.base &&
	       ours->offset == theirs.offset;
}

/*
 * For a register that the CFI does not mention, libdw answers "undefined" unless
 * it takes it for callee-saved. Its list for x86-64 has rax in the place of rbx.
 */
static bool undefined_by_default(const struct dwu_abi *abi, int reg)
{
	if (abi->machine == EM_X86_64 && reg == DWU_X86_RBX)
		return true;
	return reg != abi->leaf->return_reg && !(abi->callee_saved & BIT(reg));
}

static bool same_register(const struct dwu_abi *abi, const struct dwu_rule *rule,
			  Dwarf_Frame *frame, int reg)
{
	const struct dwu_place cfa_itself = { .how = DWU_IS, .base = DWU_BASE_CFA };
	const struct dwu_place *ours = dwu_rule_place(rule, reg);
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(frame, reg, room, &ops, &count))
		return false;
	if (!count && !ops)
		return !ours;
	if (!count && !ours)
		return undefined_by_default(abi, reg);
	if (!ours && reg == abi->sp)
		ours = &cfa_itself;
	return ours && same_place(ours, place_of(ops, count, DWU_AT));
}

const char *dwu_rule_difference(const struct dwu_abi *abi, const struct dwu_rule *rule,
				Dwarf_Frame *frame)
{
	static char text[32];
	bool signal_frame;
	Dwarf_Op *ops;
	size_t count;
	int reg;

	if (!rule || !frame)
		return rule ? "only we have CFI" : frame ? "only libdw has CFI" : NULL;
	if (dwarf_frame_cfa(frame, &ops, &count) ||
	    !same_place(&rule->cfa, place_of(ops, count, DWU_IS)))
		return "the CFA";
	if (dwarf_frame_info(frame, NULL, NULL, &signal_frame) != rule->return_reg)
		return "the return column";
	if (signal_frame != rule->signal_frame)
		return "the signal frame mark";
	for (reg = 0; reg < DWU_NR_REGS; reg++) {
		if (!same_register(abi, rule, frame, reg)) {
			snprintf(text, sizeof(text), "register %d", reg);
			return text;
		}
	}
	return NULL;
}
