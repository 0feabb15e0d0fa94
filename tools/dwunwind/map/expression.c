// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a DWARF expression on formulas in place of numbers. What does not
 * reduce to a single formula becomes DWU_FROM_NONE, and shows as optimized out.
 */

#include "source/formula.h"
#include "tools/dwunwind/map/unit.h"

static const struct dwu_formula unknown;

static struct dwu_formula constant(u64 value)
{
	return (struct dwu_formula){ .base = DWU_FROM_ZERO, .offset = value };
}

static bool is_sum(struct dwu_formula term)
{
	return term.base && !term.load && !term.op;
}

static bool is_constant(struct dwu_formula term)
{
	return term.base == DWU_FROM_ZERO && is_sum(term);
}

static struct dwu_formula in_register(u64 reg, s64 offset)
{
	struct dwu_formula term = { .base = DWU_FROM_REGISTER, .key = reg, .offset = offset };

	return reg < DWU_NR_REGS ? term : unknown;
}

/* The register that the expression consists of, or -1. */
int dwu_register_of(const Dwarf_Op *ops, size_t count)
{
	if (count == 1 && ops->atom >= DW_OP_reg0 && ops->atom <= DW_OP_reg31)
		return ops->atom - DW_OP_reg0;
	return -1;
}

static struct dwu_formula link_address(struct dwu_unit *unit, u64 address)
{
	const Elf64_Shdr *section = dwu_section_at(unit, address);

	/* In a section linked at zero, x86's per-CPU data, it might be an unresolved symbol. */
	if (!section || !section->sh_addr)
		return unknown;
	return (struct dwu_formula){
		.base = DWU_FROM_ADDRESS, .offset = address - unit->builder->base
	};
}

static struct dwu_formula entry_value(u8 atom)
{
	int reg = dwu_register_of(&(Dwarf_Op){ .atom = atom }, 1);

	return reg < 0 ? unknown : (struct dwu_formula){ .base = DWU_FROM_ENTRY, .key = reg };
}

static struct dwu_formula operate(struct dwu_formula term, enum dwu_operator op, u64 operand)
{
	if (is_constant(term))
		return constant(dwu_operate(op, term.offset, operand));
	/* An address must stay within its section until it has been translated. */
	if (op == DWU_OP_ADD && is_sum(term) && term.base != DWU_FROM_ADDRESS) {
		term.offset += operand;
	} else if (term.base && !term.op) {
		term.op = op;
		term.operand = operand;
	} else if (term.op == op && op >= DWU_OP_ADD && op <= DWU_OP_XOR) {
		term.operand = dwu_operate(op, term.operand, operand);
	} else {
		return unknown;
	}
	return term;
}

static struct dwu_formula load(struct dwu_formula address, u64 size)
{
	/* Only stacks are ever read, and no constant address is on one. */
	if (!is_sum(address) || address.base == DWU_FROM_ZERO ||
	    address.base == DWU_FROM_ADDRESS || !size || size > sizeof(u64))
		return unknown;
	address.load = size;
	return address;
}

static struct dwu_formula operand_of(struct dwu_unit *unit, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		return constant(op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return constant(op->number);
	case DW_OP_breg0 ... DW_OP_breg31:
		return in_register(op->atom - DW_OP_breg0, op->number);
	case DW_OP_fbreg:
		return operate(unit->frame_base, DWU_OP_ADD, op->number);
	case DW_OP_call_frame_cfa:
		return (struct dwu_formula){ .base = DWU_FROM_CFA };
	case DW_OP_addr:
		return link_address(unit, op->number);
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		return entry_value(op->number);
	case DW_OP_GNU_parameter_ref:
		return (struct dwu_formula){
			.base = DWU_FROM_ENTRY, .key = DWU_KEY_FIRST_REMOVED + op->number
		};
	default:
		return unknown;
	}
}

static struct dwu_formula unary(const Dwarf_Op *op, struct dwu_formula term)
{
	switch (op->atom) {
	case DW_OP_plus_uconst:
		return operate(term, DWU_OP_ADD, op->number);
	case DW_OP_neg:
		return operate(term, DWU_OP_MUL, -1);
	case DW_OP_not:
		return operate(term, DWU_OP_XOR, -1);
	case DW_OP_deref:
		return load(term, sizeof(u64));
	case DW_OP_deref_size:
		return load(term, op->number);
	default:
		return unknown;
	}
}

static struct dwu_formula binary(u8 atom, struct dwu_formula left, struct dwu_formula right)
{
	static const u8 commutative[U8_MAX + 1] = {
		[DW_OP_plus] = DWU_OP_ADD, [DW_OP_mul] = DWU_OP_MUL, [DW_OP_and] = DWU_OP_AND,
		[DW_OP_or] = DWU_OP_OR, [DW_OP_xor] = DWU_OP_XOR, [DW_OP_eq] = DWU_OP_EQ,
		[DW_OP_ne] = DWU_OP_NE,
	};
	u64 operand = right.offset;

	if (commutative[atom] && is_constant(left))
		return operate(right, commutative[atom], left.offset);
	if (!is_constant(right))
		return unknown;
	switch (atom) {
	case DW_OP_minus:
		return operate(left, DWU_OP_ADD, -operand);
	case DW_OP_shl:
		return operate(left, DWU_OP_MUL, operand < 64 ? BIT_ULL(operand) : 0);
	case DW_OP_shr:
		return operate(left, DWU_OP_SHR, operand);
	case DW_OP_shra:
		return operate(left, DWU_OP_SAR, operand);
	default:
		return commutative[atom] ? operate(left, commutative[atom], operand) : unknown;
	}
}

/* An operation is of at most one of the three sorts, so the first that succeeds is it. */
static struct dwu_formula run(struct dwu_unit *unit, const Dwarf_Op *ops, size_t count)
{
	struct dwu_formula stack[DWU_MAX_STEPS];
	size_t depth = 0;

	for (; count--; ops++) {
		struct dwu_formula result = operand_of(unit, ops);

		if (!result.base && depth)
			result = unary(ops, stack[--depth]);
		if (!result.base && depth) {
			depth--;
			result = binary(ops->atom, stack[depth], stack[depth + 1]);
		}
		if (!result.base)
			return unknown;
		stack[depth++] = result;
	}
	return depth ? stack[depth - 1] : unknown;
}

/* For an expression that gives a value, as those of call sites and frame bases do. */
struct dwu_formula dwu_compile_value(struct dwu_unit *unit, Dwarf_Attribute *attribute)
{
	struct dwu_steps steps;
	int reg;

	dwu_decode_expression(attribute, &steps);
	reg = dwu_register_of(steps.at, steps.count);
	return reg < 0 ? run(unit, steps.at, steps.count) : in_register(reg, 0);
}

/* For an expression that says where a scalar of @size bytes is. */
struct dwu_formula dwu_compile_location(struct dwu_unit *unit, const struct dwu_steps *steps,
					u32 size)
{
	const Dwarf_Op *ops = steps->at;
	size_t count = steps->count;

	if (count && ops[count - 1].atom == DW_OP_piece && ops[count - 1].number >= size)
		count--;
	if (dwu_register_of(ops, count) >= 0)
		return in_register(dwu_register_of(ops, count), 0);
	if (count && ops[count - 1].atom == DW_OP_stack_value)
		return run(unit, ops, count - 1);
	return load(run(unit, ops, count), size);
}
