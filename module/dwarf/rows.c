// SPDX-License-Identifier: GPL-2.0-only
/* Call frame instructions: DWARF 5, 6.4.2, with the GNU and AArch64 extensions. */

#include "dwarf/expression.h"
#include "dwarf/rows.h"

enum {
	CFA_NOP,
	CFA_SET_LOC,
	CFA_ADVANCE_LOC1,
	CFA_ADVANCE_LOC2,
	CFA_ADVANCE_LOC4,
	CFA_OFFSET_EXTENDED,
	CFA_RESTORE_EXTENDED,
	CFA_UNDEFINED,
	CFA_SAME_VALUE,
	CFA_REGISTER,
	CFA_REMEMBER_STATE,
	CFA_RESTORE_STATE,
	CFA_DEF_CFA,
	CFA_DEF_CFA_REGISTER,
	CFA_DEF_CFA_OFFSET,
	CFA_DEF_CFA_EXPRESSION,
	CFA_EXPRESSION,
	CFA_OFFSET_EXTENDED_SF,
	CFA_DEF_CFA_SF,
	CFA_DEF_CFA_OFFSET_SF,
	CFA_VAL_OFFSET,
	CFA_VAL_OFFSET_SF,
	CFA_VAL_EXPRESSION,
	CFA_NEGATE_RA_STATE_WITH_PC = 0x2c,
	CFA_NEGATE_RA_STATE,
	CFA_GNU_ARGS_SIZE,
	CFA_GNU_NEGATIVE_OFFSET_EXTENDED,
	/* These three hold an operand in their low bits. */
	CFA_ADVANCE_LOC = 0x40,
	CFA_OFFSET = 0x80,
	CFA_RESTORE = 0xc0,
	CFA_OPERAND = 0x3f,
};

static void refuse(struct dwu_rows *rows, const char *why)
{
	rows->refusal = why;
	dwu_cursor_fail(&rows->program);
}

static void copy_rule(struct dwu_rule *to, const struct dwu_rule *from)
{
	unsigned int i;

	memcpy(to, from, offsetof(struct dwu_rule, saved));
	for (i = 0; i < from->count; i++)
		to->saved[i] = from->saved[i];
}

static __always_inline s32 scaled(struct dwu_rows *rows, s64 operand, s64 factor)
{
	s64 offset;

	if (check_mul_overflow(operand, factor, &offset) || offset != (s32)offset)
		refuse(rows, "an offset is out of range");
	return offset;
}

static __always_inline s32 unsigned_offset(struct dwu_rows *rows, s64 factor)
{
	u64 operand = dwu_uleb(&rows->program);

	return scaled(rows, min_t(u64, operand, S64_MAX), factor);
}

static s32 signed_offset(struct dwu_rows *rows)
{
	return scaled(rows, dwu_sleb(&rows->program), rows->cie->data_alignment);
}

/* Give @reg the rule @place, or with NULL let it keep its value. */
static __always_inline void set_place(struct dwu_rule *rule, u64 reg, const struct dwu_place *place)
{
	struct dwu_place *at = rule->saved, *end = at + rule->count;

	if (reg >= DWU_NR_REGS)
		return;
	while (at < end && at->reg < reg)
		at++;
	if (place && (at == end || at->reg != reg)) {
		for (rule->count++; end > at; end--)
			end[0] = end[-1];
	} else if (!place && at < end && at->reg == reg) {
		for (rule->count--; at + 1 < end; at++)
			at[0] = at[1];
	}
	if (place) {
		*at = *place;
		at->reg = reg;
	}
}

static __always_inline void set_from_cfa(struct dwu_rows *rows, u64 reg, enum dwu_how how,
					 s32 offset)
{
	struct dwu_place place = { .offset = offset, .how = how, .base = DWU_BASE_CFA };

	set_place(&rows->rule, reg, &place);
}

static void restore(struct dwu_rows *rows, u64 reg)
{
	set_place(&rows->rule, reg, dwu_rule_place(&rows->initial, reg));
}

static struct dwu_place read_expression(struct dwu_rows *rows, enum dwu_how how)
{
	s32 position = rows->program.pos - rows->cfi->bytes;
	struct dwu_cursor block = dwu_split(&rows->program, dwu_uleb(&rows->program));
	struct dwu_place place;

	if (dwu_expression_reduce(block, how, &place))
		return place;
	return (struct dwu_place){
		.offset = position,
		.how = how == DWU_AT ? DWU_AT_EXPRESSION : DWU_IS_EXPRESSION,
	};
}

/* An instruction whose first operand is the register that it gives a rule. */
static void define_register(struct dwu_rows *rows, u8 op)
{
	s64 alignment = rows->cie->data_alignment;
	u64 reg = dwu_uleb(&rows->program);
	struct dwu_place place = {};

	switch (op) {
	case CFA_OFFSET_EXTENDED:
		return set_from_cfa(rows, reg, DWU_AT, unsigned_offset(rows, alignment));
	case CFA_OFFSET_EXTENDED_SF:
		return set_from_cfa(rows, reg, DWU_AT, signed_offset(rows));
	case CFA_GNU_NEGATIVE_OFFSET_EXTENDED:
		return set_from_cfa(rows, reg, DWU_AT,
				    scaled(rows, unsigned_offset(rows, alignment), -1));
	case CFA_VAL_OFFSET:
		return set_from_cfa(rows, reg, DWU_IS, unsigned_offset(rows, alignment));
	case CFA_VAL_OFFSET_SF:
		return set_from_cfa(rows, reg, DWU_IS, signed_offset(rows));
	case CFA_RESTORE_EXTENDED:
		return restore(rows, reg);
	case CFA_SAME_VALUE:
		return set_place(&rows->rule, reg, NULL);
	case CFA_REGISTER:
		place.how = DWU_IS;
		place.base = dwu_base(dwu_uleb(&rows->program));
		break;
	case CFA_EXPRESSION:
		place = read_expression(rows, DWU_AT);
		break;
	case CFA_VAL_EXPRESSION:
		place = read_expression(rows, DWU_IS);
		break;
	}
	set_place(&rows->rule, reg, &place);
}

static __always_inline void define_cfa(struct dwu_rows *rows, u8 op)
{
	struct dwu_place *cfa = &rows->rule.cfa;

	if (op == CFA_DEF_CFA || op == CFA_DEF_CFA_SF)
		cfa->how = DWU_IS;
	else if (cfa->how != DWU_IS)
		return refuse(rows, "half of a CFA rule is changed that is no register and offset");

	if (op != CFA_DEF_CFA_OFFSET && op != CFA_DEF_CFA_OFFSET_SF)
		cfa->base = dwu_base(dwu_uleb(&rows->program));
	if (op == CFA_DEF_CFA || op == CFA_DEF_CFA_OFFSET)
		cfa->offset = unsigned_offset(rows, 1);
	else if (op != CFA_DEF_CFA_REGISTER)
		cfa->offset = signed_offset(rows);
}

static __always_inline void advance(struct dwu_rows *rows, u64 delta)
{
	if (check_mul_overflow(delta, rows->cie->code_alignment, &delta) ||
	    check_add_overflow(rows->end, delta, &rows->end))
		refuse(rows, "an address is out of range");
}

static void set_location(struct dwu_rows *rows)
{
	rows->end = dwu_pointer(rows->cfi, &rows->program, rows->cie->pointer_encoding);
	if (rows->end < rows->start)
		refuse(rows, "an address goes backwards");
}

static void remember_state(struct dwu_rows *rows)
{
	if (rows->depth == DWU_MAX_REMEMBERED)
		return refuse(rows, "remembered states nest too deeply");
	copy_rule(&rows->remembered[rows->depth++], &rows->rule);
}

/* The CFA is restored too: the standard is silent, and compilers rely on it. */
static void restore_state(struct dwu_rows *rows)
{
	if (!rows->depth)
		return refuse(rows, "a state is restored that was not remembered");
	copy_rule(&rows->rule, &rows->remembered[--rows->depth]);
}

static noinline void execute_rare(struct dwu_rows *rows, u8 op)
{
	struct dwu_cursor *program = &rows->program;

	switch (op) {
	/* Return addresses are always stripped, so where they are signed does not matter. */
	case CFA_NEGATE_RA_STATE:
	case CFA_NEGATE_RA_STATE_WITH_PC:
		return;
	case CFA_GNU_ARGS_SIZE:
		dwu_uleb(program);
		return;
	case CFA_SET_LOC:
		return set_location(rows);
	case CFA_ADVANCE_LOC1:
		return advance(rows, dwu_u8(program));
	case CFA_ADVANCE_LOC2:
		return advance(rows, dwu_u16(program));
	case CFA_ADVANCE_LOC4:
		return advance(rows, dwu_u32(program));
	case CFA_REMEMBER_STATE:
		return remember_state(rows);
	case CFA_RESTORE_STATE:
		return restore_state(rows);
	case CFA_DEF_CFA ... CFA_DEF_CFA_OFFSET:
	case CFA_DEF_CFA_SF:
	case CFA_DEF_CFA_OFFSET_SF:
		return define_cfa(rows, op);
	case CFA_DEF_CFA_EXPRESSION:
		rows->rule.cfa = read_expression(rows, DWU_IS);
		return;
	case CFA_OFFSET_EXTENDED ... CFA_REGISTER:
	case CFA_EXPRESSION:
	case CFA_OFFSET_EXTENDED_SF:
	case CFA_VAL_OFFSET ... CFA_VAL_EXPRESSION:
	case CFA_GNU_NEGATIVE_OFFSET_EXTENDED:
		return define_register(rows, op);
	}
	refuse(rows, "an instruction is unknown");
}

/* Nine instructions in ten are among these. */
static __always_inline void execute(struct dwu_rows *rows, u8 op)
{
	if (op >= CFA_RESTORE)
		restore(rows, op & CFA_OPERAND);
	else if (op >= CFA_OFFSET)
		set_from_cfa(rows, op & CFA_OPERAND, DWU_AT,
			     unsigned_offset(rows, rows->cie->data_alignment));
	else if (op >= CFA_ADVANCE_LOC)
		advance(rows, op & CFA_OPERAND);
	else if (op == CFA_DEF_CFA_OFFSET)
		define_cfa(rows, CFA_DEF_CFA_OFFSET);
	else if (op != CFA_NOP)
		execute_rare(rows, op);
}

/* Run until the row at @rows->start is finished, or the program is. */
static __always_inline void run(struct dwu_rows *rows)
{
	while (rows->end == rows->start && dwu_left(&rows->program))
		execute(rows, *rows->program.pos++);
	if (rows->program.failed && !rows->refusal)
		rows->refusal = "an instruction is cut short";
}

void dwu_rows_start(struct dwu_rows *rows, const struct dwu_cfi *cfi, const struct dwu_cie *cie,
		    const struct dwu_fde *fde)
{
	rows->cfi = cfi;
	rows->cie = cie;
	rows->start = fde->start;
	rows->end = fde->start;
	rows->fde_end = fde->end;
	rows->refusal = NULL;
	rows->depth = 0;
	rows->initial.count = 0;
	memset(&rows->rule, 0, offsetof(struct dwu_rule, saved));
	rows->rule.return_reg = cie->return_reg;
	rows->rule.signal_frame = cie->signal_frame;
	rows->rule.in_debug_frame = !cfi->is_eh_frame;

	rows->program = cie->program;
	run(rows);
	if (rows->end != fde->start)
		rows->refusal = "the CIE moves the address";
	if (cie->return_reg >= DWU_NR_REGS)
		rows->refusal = "the return address is not in a general register";
	rows->end = fde->start;
	copy_rule(&rows->initial, &rows->rule);
	if (!rows->refusal)
		rows->program = fde->program;
}

bool dwu_rows_next(struct dwu_rows *rows)
{
	rows->start = rows->end;
	if (rows->start >= rows->fde_end)
		return false;
	if (!rows->refusal)
		run(rows);
	if (rows->refusal)
		memset(&rows->rule, 0, offsetof(struct dwu_rule, saved));
	if (rows->refusal || rows->end == rows->start || rows->end > rows->fde_end)
		rows->end = rows->fde_end;
	return true;
}
