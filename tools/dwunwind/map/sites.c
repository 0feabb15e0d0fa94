// SPDX-License-Identifier: GPL-2.0-only
/* Call sites: whom each calls, and with what. DWARF 4 has the same under GNU names. */

#include "tools/dwunwind/map/unit.h"

/* The most bytes of tracer padding that a compiler leaves out of a function's description. */
#define MAX_ENTRY_GAP 16

static Dwarf_Attribute *either(Dwarf_Die *die, unsigned int name, unsigned int gnu_name,
			       Dwarf_Attribute *attribute)
{
	return dwarf_attr(die, name, attribute) ?: dwarf_attr(die, gnu_name, attribute);
}

/* Where calls go, for the function whose description begins at @first_address. */
u64 dwu_entry_address(const struct dwu_unit *unit, u64 first_address)
{
	const struct dwu_symbol *symbol = dwu_symbol_before(unit->builder->map->symbols,
							    first_address);
	u64 gap = symbol ? first_address - symbol->elf->st_value : 0;

	return gap && gap <= MAX_ENTRY_GAP && gap < symbol->elf->st_size ? first_address - gap :
									   first_address;
}

/* Compilers list the hot part first, wherever the cold part lies. */
bool dwu_first_address(Dwarf_Die *function, u64 *address)
{
	Dwarf_Addr base, low, high;

	if (dwarf_ranges(function, 0, &base, &low, &high) <= 0)
		return false;
	*address = low;
	return true;
}

static bool starts_symbol(const struct dwu_map *map, u64 address)
{
	const struct dwu_symbol *symbol = dwu_symbol_before(map->symbols, address);

	return symbol && symbol->elf->st_value == address;
}

static void read_target(struct dwu_unit *unit, Dwarf_Die *callee, struct dwu_call *call)
{
	const struct dwu_map *map = unit->builder->map;
	const struct dwu_symbol *symbol;
	Dwarf_Attribute attribute;
	const char *name;

	if (dwu_first_address(callee, &call->target)) {
		call->target = dwu_entry_address(unit, call->target);
		/* A weak function that is overridden keeps its code and its description. */
		if (starts_symbol(map, call->target)) {
			call->kind = DWU_TARGET_LOCAL;
			return;
		}
	}
	/* A static function's name may be another's too. */
	name = dwarf_formstring(dwarf_attr_integrate(callee, DW_AT_linkage_name, &attribute)) ?:
	       dwarf_diename(callee);
	if (!name || !dwarf_hasattr_integrate(callee, DW_AT_external))
		return;
	symbol = dwu_symbol_named(map->symbols, name);
	if (symbol && (dwu_symbol_is_global(symbol) || !map->image->elf.relocatable)) {
		call->target = symbol->elf->st_value;
		call->kind = DWU_TARGET_LOCAL;
	} else if (map->image->elf.relocatable) {
		call->import = dwu_string_record(&unit->builder->records, name);
		call->kind = DWU_TARGET_IMPORT;
	}
}

static bool pass(struct dwu_unit *unit, u64 key, Dwarf_Attribute *value)
{
	struct dwu_formula formula = dwu_compile_value(unit, value);

	if (formula.base) {
		dwu_put_uleb(&unit->passed, key);
		dwu_put_formula(&unit->passed, &formula, 0);
	}
	return formula.base;
}

/* One that the compiler removed from the callee is known by its declaration. */
static void read_argument(struct dwu_unit *unit, Dwarf_Die *die)
{
	Dwarf_Attribute attribute, buffer;
	Dwarf_Attribute *value = either(die, DW_AT_call_value, DW_AT_GNU_call_site_value, &buffer);
	struct dwu_steps steps;
	Dwarf_Die declared;
	int reg;

	if (dwarf_attr(die, DW_AT_location, &attribute)) {
		dwu_decode_expression(&attribute, &steps);
		reg = dwu_register_of(steps.at, steps.count);
		if (reg >= 0)
			pass(unit, reg, value);
	} else if (dwarf_formref_die(either(die, DW_AT_call_parameter, DW_AT_abstract_origin,
					    &attribute), &declared)) {
		pass(unit, DWU_KEY_FIRST_REMOVED + dwarf_cuoffset(&declared), value);
	}
}

void dwu_read_call(struct dwu_unit *unit, Dwarf_Die *die)
{
	struct dwu_call call = { .first_value = unit->passed.bytes.count };
	Dwarf_Attribute attribute;
	Dwarf_Addr address;
	Dwarf_Die other;

	call.tail = either(die, DW_AT_call_tail_call, DW_AT_GNU_tail_call, &attribute);
	if (!dwarf_formaddr(either(die, DW_AT_call_return_pc, DW_AT_low_pc, &attribute), &address))
		address--;
	else if (!call.tail || dwarf_formaddr(dwarf_attr(die, DW_AT_call_pc, &attribute), &address))
		return;
	call.address = address;

	if (dwarf_formref_die(either(die, DW_AT_call_origin, DW_AT_abstract_origin, &attribute),
			      &other))
		read_target(unit, &other, &call);
	else if (!call.tail && pass(unit, DWU_KEY_TARGET,
				    either(die, DW_AT_call_target, DW_AT_GNU_call_site_target,
					   &attribute)))
		call.kind = DWU_TARGET_COMPUTED;

	if (call.kind != DWU_TARGET_UNKNOWN)
		dwu_for_each_child(&other, die)
			read_argument(unit, &other);
	call.values_size = unit->passed.bytes.count - call.first_value;
	if (call.kind != DWU_TARGET_UNKNOWN || call.tail)
		*dwu_append(&unit->calls) = call;
}

static int tail_calls_first(const void *left, const void *right)
{
	const struct dwu_call *a = left, *b = right;

	return dwu_order(b->tail, a->tail) ?: dwu_order(a->address, b->address);
}

static struct dwu_record *values_record(struct dwu_unit *unit)
{
	dwu_for_each(call, &unit->calls) {
		dwu_put_uleb(&unit->draft, call->values_size);
		if (call->values_size)
			dwu_put_bytes(&unit->draft, unit->passed.bytes.at + call->first_value,
				      call->values_size);
	}
	return dwu_record(&unit->builder->records, DWU_VALUES, &unit->draft);
}

/* Unless the compiler vouches for @all_tail_calls, one that could go anywhere is added. */
struct dwu_record *dwu_calls_record(struct dwu_unit *unit, u64 entry, bool all_tail_calls)
{
	struct dwu_draft *draft = &unit->draft;
	struct dwu_record *values;
	u64 previous = entry;

	if (!all_tail_calls)
		*dwu_append(&unit->calls) = (struct dwu_call){ .address = entry, .tail = true };
	dwu_sort(&unit->calls, tail_calls_first);
	values = values_record(unit);

	dwu_put_uleb(draft, entry - unit->builder->base);
	dwu_put_reference(draft, values);
	dwu_put_uleb(draft, unit->calls.count);
	dwu_for_each(call, &unit->calls) {
		dwu_put_sleb(draft, (call->address - previous) << DWU_SITE_SHIFT |
			     (call->tail ? DWU_SITE_TAIL : 0) | call->kind);
		if (call->kind == DWU_TARGET_LOCAL)
			dwu_put_sleb(draft, call->target - entry);
		else if (call->kind == DWU_TARGET_IMPORT)
			dwu_put_reference(draft, call->import);
		previous = call->address;
	}
	return dwu_record(&unit->builder->records, DWU_CALLS, draft);
}
