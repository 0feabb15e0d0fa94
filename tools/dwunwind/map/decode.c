// SPDX-License-Identifier: GPL-2.0-only
/*
 * libdw files every expression that it decodes in a search tree, which for a
 * kernel costs a third of the whole run. So expressions and GCC's location
 * lists are decoded here. Those that go through a unit's tables are left to libdw.
 */

#include "source/map.h"
#include "tools/dwunwind/map/unit.h"

static u64 read_operand(struct dwu_cursor *bytes, u8 atom)
{
	struct dwu_cursor inner;

	switch (atom) {
	case DW_OP_const1u:
	case DW_OP_deref_size:
		return dwu_u8(bytes);
	case DW_OP_const1s:
		return (s8)dwu_u8(bytes);
	case DW_OP_const2u:
		return dwu_u16(bytes);
	case DW_OP_const2s:
		return (s16)dwu_u16(bytes);
	case DW_OP_const4u:
	case DW_OP_GNU_parameter_ref:
		return dwu_u32(bytes);
	case DW_OP_const4s:
		return (s32)dwu_u32(bytes);
	case DW_OP_addr:
	case DW_OP_const8u:
	case DW_OP_const8s:
		return dwu_u64(bytes);
	case DW_OP_constu:
	case DW_OP_plus_uconst:
	case DW_OP_piece:
		return dwu_uleb(bytes);
	case DW_OP_consts:
	case DW_OP_fbreg:
	case DW_OP_breg0 ... DW_OP_breg31:
		return dwu_sleb(bytes);
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		inner = dwu_block(bytes);
		return dwu_left(&inner) == 1 ? dwu_u8(&inner) : 0;
	case DW_OP_deref:
	case DW_OP_and ... DW_OP_plus:
	case DW_OP_shl ... DW_OP_xor:
	case DW_OP_eq ... DW_OP_ne:
	case DW_OP_lit0 ... DW_OP_reg31:
	case DW_OP_call_frame_cfa:
	case DW_OP_stack_value:
		return 0;
	default:
		dwu_cursor_fail(bytes);
		return 0;
	}
}

/* What has any other operation, or too many, comes out empty. */
static bool decode(struct dwu_cursor bytes, struct dwu_steps *steps)
{
	for (steps->count = 0; dwu_left(&bytes) && steps->count < DWU_MAX_STEPS; steps->count++) {
		steps->at[steps->count].atom = dwu_u8(&bytes);
		steps->at[steps->count].number = read_operand(&bytes, steps->at[steps->count].atom);
	}
	if (bytes.failed || dwu_left(&bytes))
		steps->count = 0;
	return steps->count;
}

static Dwarf_Op resolve(Dwarf_Attribute *attribute, const Dwarf_Op *op)
{
	Dwarf_Op step = *op;
	Dwarf_Attribute inner;
	Dwarf_Block block;

	switch (op->atom) {
	case DW_OP_addrx:
	case DW_OP_GNU_addr_index:
		if (!dwarf_getlocation_attr(attribute, op, &inner) &&
		    !dwarf_formaddr(&inner, &step.number))
			step.atom = DW_OP_addr;
		break;
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
		step.number = 0;
		if (!dwarf_getlocation_attr(attribute, op, &inner) &&
		    !dwarf_formblock(&inner, &block) && block.length == 1)
			step.number = *block.data;
		break;
	}
	return step;
}

static void adopt(Dwarf_Attribute *attribute, const Dwarf_Op *ops, size_t count,
		  struct dwu_steps *steps)
{
	for (steps->count = 0; count <= DWU_MAX_STEPS && steps->count < count; steps->count++)
		steps->at[steps->count] = resolve(attribute, &ops[steps->count]);
}

/* Decode an attribute that is one expression. @attribute may be NULL. */
void dwu_decode_expression(Dwarf_Attribute *attribute, struct dwu_steps *steps)
{
	Dwarf_Block block;
	Dwarf_Op *ops;
	size_t count;

	steps->count = 0;
	if (!dwarf_formblock(attribute, &block) &&
	    !decode(dwu_cursor(block.data, block.length), steps) &&
	    !dwarf_getlocation(attribute, &ops, &count))
		adopt(attribute, ops, count, steps);
}

void dwu_list_open(struct dwu_list *list, struct dwu_unit *unit, Dwarf_Attribute *attribute)
{
	Dwarf_Word offset;

	*list = (struct dwu_list){ .attribute = attribute, .base = unit->list_base };
	list->direct = attribute->form == DW_FORM_sec_offset && dwu_left(&unit->lists) &&
		       !dwarf_formudata(attribute, &offset);
	if (list->direct) {
		list->entries = unit->lists;
		dwu_take(&list->entries, offset);
	}
}

static bool next_direct(struct dwu_list *list, struct dwu_extent *extent, struct dwu_steps *steps)
{
	struct dwu_cursor *entries = &list->entries;
	u8 kind;

	while ((kind = dwu_u8(entries)) == DW_LLE_base_address)
		list->base = dwu_u64(entries);
	if (kind == DW_LLE_offset_pair) {
		extent->low = list->base + dwu_uleb(entries);
		extent->high = list->base + dwu_uleb(entries);
	} else if (kind == DW_LLE_start_end || kind == DW_LLE_start_length) {
		extent->low = dwu_u64(entries);
		extent->high = kind == DW_LLE_start_end ? dwu_u64(entries) :
							  extent->low + dwu_uleb(entries);
	} else {
		return false;
	}
	decode(dwu_block(entries), steps);
	return !entries->failed;
}

/* A location that is one expression counts as a list of one entry, which holds everywhere. */
bool dwu_list_next(struct dwu_list *list, struct dwu_extent *extent, struct dwu_steps *steps)
{
	Dwarf_Addr low, high;
	Dwarf_Op *ops;
	size_t count;

	if (list->direct)
		return next_direct(list, extent, steps);
	list->next = dwarf_getlocations(list->attribute, list->next, &list->base, &low, &high, &ops,
					&count);
	if (list->next <= 0)
		return false;
	*extent = (struct dwu_extent){ low, high };
	adopt(list->attribute, ops, count, steps);
	return true;
}
