// SPDX-License-Identifier: GPL-2.0-only
/* A function's name and parameters, and of each parameter's type just enough to print it. */

#include "source/formula.h"
#include "tools/dwunwind/map/unit.h"

/* Ends chains of references that damage has made circular. */
#define MAX_ORIGINS 16

/* A constant attribute, or 0. */
u64 dwu_number(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value;

	return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) ? 0 : value;
}

bool dwu_follow(Dwarf_Die *die, unsigned int name, Dwarf_Die *target)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr(die, name, &attribute), target);
}

/* The DIE that @die is in the end an instance of; perhaps itself. */
Dwarf_Die dwu_origin(Dwarf_Die *die)
{
	Dwarf_Die origin = *die, next;
	int hops = MAX_ORIGINS;

	while (hops-- && dwu_follow(&origin, DW_AT_abstract_origin, &next))
		origin = next;
	return origin;
}

/* The slot that holds @die, or the empty one where it belongs. */
static struct dwu_memo_slot *memo_find(const struct dwu_memo *memo, const void *die)
{
	size_t mask = memo->size - 1, i = (uintptr_t)die * 0x9e3779b97f4a7c15 >> 32 & mask;

	while (memo->slots[i].die && memo->slots[i].die != die)
		i = (i + 1) & mask;
	return &memo->slots[i];
}

static struct dwu_memo_slot *memo_get(const struct dwu_memo *memo, const void *die)
{
	struct dwu_memo_slot *slot = memo->size ? memo_find(memo, die) : NULL;

	return slot && slot->die ? slot : NULL;
}

static struct dwu_memo_slot *memo_add(struct dwu_memo *memo, struct dwu_memo_slot slot)
{
	struct dwu_memo_slot *home;
	struct dwu_memo old = *memo;

	if (++memo->used * 2 > memo->size) {
		memo->size = old.size * 4 ?: 512;
		memo->slots = dwu_must(calloc(memo->size, sizeof(slot)));
		while (old.size--)
			if (old.slots[old.size].die)
				*memo_find(memo, old.slots[old.size].die) = old.slots[old.size];
		free(old.slots);
	}
	home = memo_find(memo, slot.die);
	*home = slot;
	return home;
}

static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type);
}

static enum dwu_kind kind_of_encoding(u64 encoding)
{
	switch (encoding) {
	case DW_ATE_boolean:
		return DWU_KIND_BOOL;
	case DW_ATE_signed:
	case DW_ATE_signed_char:
		return DWU_KIND_SIGNED;
	case DW_ATE_unsigned:
	case DW_ATE_unsigned_char:
	case DW_ATE_UTF:
		return DWU_KIND_UNSIGNED;
	default:
		return DWU_KIND_OTHER;
	}
}

static struct dwu_record *enum_record(struct dwu_unit *unit, Dwarf_Die *die, u32 size,
				      bool is_signed)
{
	struct dwu_draft draft = {}, list = {};
	struct dwu_record *record;
	Dwarf_Die child;
	u32 count = 0;

	dwu_for_each_child(&child, die) {
		if (dwarf_tag(&child) != DW_TAG_enumerator || !dwarf_diename(&child))
			continue;
		dwu_put_sleb(&list, dwu_narrow(dwu_number(&child, DW_AT_const_value), size,
					       is_signed));
		dwu_put_string(&list, dwarf_diename(&child));
		count++;
	}
	dwu_put_uleb(&draft, count);
	dwu_put_draft(&draft, &list);
	record = dwu_record(&unit->builder->records, DWU_ENUMS, &draft);
	dwu_draft_free(&draft);
	dwu_draft_free(&list);
	return record;
}

static struct dwu_type classify(struct dwu_unit *unit, Dwarf_Die *die)
{
	struct dwu_type type = {};
	bool has_inner, is_signed;
	Dwarf_Die inner;
	u64 size;

	if (dwarf_peel_type(die, die))
		return type;
	size = dwu_number(die, DW_AT_byte_size);
	has_inner = type_of(die, &inner) && !dwarf_peel_type(&inner, &inner);
	if (dwarf_tag(die) == DW_TAG_pointer_type) {
		type.kind = has_inner && dwarf_tag(&inner) == DW_TAG_subroutine_type ?
			    DWU_KIND_FUNCTION : DWU_KIND_POINTER;
		size = sizeof(u64);
	} else if (!size || size > sizeof(u64)) {
		return type;
	} else if (dwarf_tag(die) == DW_TAG_base_type) {
		type.kind = kind_of_encoding(dwu_number(die, DW_AT_encoding));
	} else if (dwarf_tag(die) == DW_TAG_enumeration_type) {
		is_signed = kind_of_encoding(dwu_number(has_inner ? &inner : die,
							DW_AT_encoding)) == DWU_KIND_SIGNED;
		type.kind = is_signed ? DWU_KIND_SIGNED_ENUM : DWU_KIND_UNSIGNED_ENUM;
		type.enumerators = enum_record(unit, die, size, is_signed);
	}
	type.size = type.kind == DWU_KIND_OTHER ? 0 : size;
	return type;
}

static struct dwu_type parameter_type(struct dwu_unit *unit, Dwarf_Die *parameter)
{
	struct dwu_memo_slot slot, *known;
	Dwarf_Die die;

	if (!type_of(parameter, &die))
		return (struct dwu_type){};
	known = memo_get(&unit->types, die.addr);
	if (known)
		return known->type;
	slot.die = die.addr;
	slot.type = classify(unit, &die);
	return memo_add(&unit->types, slot)->type;
}

static void declare_parameter(struct dwu_unit *unit, Dwarf_Die *die)
{
	struct dwu_type type = parameter_type(unit, die);

	*dwu_append(&unit->declared) = (struct dwu_declared){ die->addr, type.size };
	dwu_put_u8(&unit->inner, type.kind << DWU_TYPE_SHIFT | type.size);
	if (type.enumerators)
		dwu_put_reference(&unit->inner, type.enumerators);
	dwu_put_string(&unit->inner, dwarf_diename(die) ?: "");
}

/* The parameters have been drafted in @unit->inner. */
static void record_prototype(struct dwu_unit *unit, struct dwu_prototype *prototype,
			     const char *name)
{
	struct dwu_records *records = &unit->builder->records;
	struct dwu_record *signature;

	dwu_put_uleb(&unit->draft, prototype->nr_parameters);
	dwu_put_draft(&unit->draft, &unit->inner);
	signature = dwu_record(records, DWU_SIGNATURES, &unit->draft);

	dwu_put_reference(&unit->draft, prototype->file);
	dwu_put_uleb(&unit->draft, prototype->line);
	dwu_put_reference(&unit->draft, signature);
	dwu_put_string(&unit->draft, name);
	prototype->record = dwu_record(records, DWU_FUNCTIONS, &unit->draft);
}

/* The declaration's place only predicts the rows, so one in another unit is not looked up. */
static struct dwu_prototype read_prototype(struct dwu_unit *unit, Dwarf_Die *die)
{
	struct dwu_prototype prototype = {
		.file = dwu_unit_file(unit, die->cu == unit->die.cu ?
				      dwu_number(die, DW_AT_decl_file) : U64_MAX),
		.line = dwu_number(die, DW_AT_decl_line),
		.first_parameter = unit->declared.count,
	};
	Dwarf_Die child;

	dwu_for_each_child(&child, die)
		if (dwarf_tag(&child) == DW_TAG_formal_parameter)
			declare_parameter(unit, &child);
	prototype.nr_parameters = unit->declared.count - prototype.first_parameter;
	record_prototype(unit, &prototype, dwarf_diename(die) ?: "");
	return prototype;
}

struct dwu_prototype dwu_prototype_of(struct dwu_unit *unit, Dwarf_Die *die)
{
	Dwarf_Die origin = dwu_origin(die);
	struct dwu_memo_slot slot, *known = memo_get(&unit->prototypes, origin.addr);

	if (known)
		return known->prototype;
	slot.die = origin.addr;
	slot.prototype = read_prototype(unit, &origin);
	return memo_add(&unit->prototypes, slot)->prototype;
}

/* For code that only a symbol names. */
struct dwu_prototype dwu_bare_prototype(struct dwu_unit *unit, const char *name)
{
	struct dwu_prototype prototype = { .file = unit->builder->no_file };

	record_prototype(unit, &prototype, name);
	return prototype;
}
