// SPDX-License-Identifier: GPL-2.0-only
/* Where each parameter is, from DWARF's lists to a block for each visit to its scope. */

#include "tools/dwunwind/map/unit.h"

/* With a @length of 0 it holds for the rest of its scope. */
void dwu_put_formula(struct dwu_draft *draft, const struct dwu_formula *formula, u64 length)
{
	dwu_put_u8(draft, formula->base | (formula->offset ? DWU_FORMULA_OFFSET : 0) |
		   (formula->load ? DWU_FORMULA_LOAD : 0) | (formula->op ? DWU_FORMULA_OP : 0) |
		   (length ? DWU_FORMULA_LENGTH : 0));
	if (dwu_base_has_key(formula->base))
		dwu_put_uleb(draft, formula->key);
	if (formula->offset)
		dwu_put_sleb(draft, formula->offset);
	if (formula->load)
		dwu_put_u8(draft, formula->load);
	if (formula->op) {
		dwu_put_u8(draft, formula->op);
		dwu_put_sleb(draft, formula->operand);
	}
	if (length)
		dwu_put_uleb(draft, length);
}

static void read_pieces(struct dwu_unit *unit, Dwarf_Die *die, u32 size)
{
	struct dwu_piece piece = { .extent.high = U64_MAX };
	Dwarf_Attribute attribute;
	struct dwu_steps steps;
	struct dwu_list list;
	Dwarf_Word value;

	if (!dwarf_attr(die, DW_AT_location, &attribute)) {
		if (dwarf_formudata(dwarf_attr(die, DW_AT_const_value, &attribute), &value))
			return;
		piece.formula = (struct dwu_formula){ .base = DWU_FROM_ZERO, .offset = value };
		*dwu_append(&unit->pieces) = piece;
		return;
	}
	dwu_list_open(&list, unit, &attribute);
	while (dwu_list_next(&list, &piece.extent, &steps)) {
		piece.formula = dwu_compile_location(unit, &steps, size);
		if (piece.extent.low < piece.extent.high && piece.formula.base)
			*dwu_append(&unit->pieces) = piece;
	}
}

static int by_start(const void *left, const void *right)
{
	const struct dwu_piece *a = left, *b = right;

	return dwu_order(a->extent.low, b->extent.low);
}

void dwu_read_parameter(struct dwu_unit *unit, u32 instance, Dwarf_Die *die)
{
	const struct dwu_instance *owner = &unit->instances.at[instance];
	const void *origin = dwu_origin(die).addr;
	u32 i;

	for (i = 0; i < owner->prototype.nr_parameters; i++) {
		struct dwu_declared declared =
			unit->declared.at[owner->prototype.first_parameter + i];
		struct dwu_variable *variable = &unit->variables.at[owner->first_variable + i];

		if (declared.die != origin || !declared.size || variable->nr_pieces)
			continue;
		variable->first_piece = unit->pieces.count;
		read_pieces(unit, die, declared.size);
		variable->nr_pieces = unit->pieces.count - variable->first_piece;
		if (variable->nr_pieces > 1)
			qsort(&unit->pieces.at[variable->first_piece], variable->nr_pieces,
			      sizeof(struct dwu_piece), by_start);
	}
}

/* Cover @extent with formulas. Return whether any of them is of use. */
static bool put_variable(struct dwu_unit *unit, const struct dwu_variable *variable,
			 struct dwu_extent extent)
{
	static const struct dwu_formula nowhere;
	u64 done = extent.low;
	u32 i;

	for (i = 0; i < variable->nr_pieces; i++) {
		const struct dwu_piece *piece = &unit->pieces.at[variable->first_piece + i];
		u64 low = max(piece->extent.low, done), high = piece->extent.high;

		if (low >= extent.high)
			break;
		if (high <= low)
			continue;
		if (low > done)
			dwu_put_formula(&unit->inner, &nowhere, low - done);
		dwu_put_formula(&unit->inner, &piece->formula, high < extent.high ? high - low : 0);
		if (high >= extent.high)
			return true;
		done = high;
	}
	dwu_put_formula(&unit->inner, &nowhere, 0);
	return done > extent.low;
}

/* A block ends with the last parameter that is anywhere at all. */
struct dwu_record *dwu_locations_record(struct dwu_unit *unit)
{
	dwu_for_each(visit, &unit->visits) {
		const struct dwu_instance *instance = &unit->instances.at[visit->instance];
		size_t useful = 0;
		u32 i;

		for (i = 0; i < instance->prototype.nr_parameters; i++)
			if (put_variable(unit, &unit->variables.at[instance->first_variable + i],
					 visit->extent))
				useful = unit->inner.bytes.count;
		unit->inner.bytes.count = useful;
		dwu_put_block(&unit->draft, &unit->inner);
	}
	return dwu_record(&unit->builder->records, DWU_LOCATIONS, &unit->draft);
}
