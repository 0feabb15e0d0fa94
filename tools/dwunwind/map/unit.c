// SPDX-License-Identifier: GPL-2.0-only
/* Walks one compilation unit, function by function. Types are skipped unless a parameter asks. */

#include "tools/dwunwind/map/unit.h"

/* Keeps damaged input from exhausting the stack. */
#define MAX_NESTING 512

const Elf64_Shdr *dwu_section_at(const struct dwu_unit *unit, u64 address)
{
	const struct dwu_elf *elf = &unit->builder->map->image->elf;
	const Elf64_Shdr *section;

	for (section = elf->sections; section < elf->sections + elf->nr_sections; section++)
		if ((section->sh_flags & SHF_ALLOC) &&
		    address - section->sh_addr < section->sh_size)
			return section;
	return NULL;
}

void dwu_note_gap(struct dwu_unit *unit, const char *what, const char *why)
{
	unit->gap = unit->gap ?: dwu_format("%s %s", what ?: "a unit", why);
}

static void add_line(struct dwu_unit *unit, u64 address, struct dwu_record *file, u32 line)
{
	/* Of several rows for one address, the last counts. */
	if (unit->lines.count && unit->lines.at[unit->lines.count - 1].address == address)
		unit->lines.count--;
	*dwu_append(&unit->lines) = (struct dwu_line){ address, file, line };
}

static void read_line(struct dwu_unit *unit, Dwarf_Line *line)
{
	Dwarf_Files *files;
	Dwarf_Addr address;
	size_t file;
	bool is_end;
	int number;

	dwarf_lineaddr(line, &address);
	dwarf_lineendsequence(line, &is_end);
	dwarf_lineno(line, &number);
	if (is_end || dwarf_line_file(line, &files, &file))
		add_line(unit, address, unit->builder->no_file, 0);
	else
		add_line(unit, address, dwu_unit_file(unit, file), number);
}

/* The table is given a row at each end of the address space, so that every search finds one. */
static void read_lines(struct dwu_unit *unit, Dwarf_Die *die)
{
	size_t nr_lines = 0, nr_files = 0, i;
	Dwarf_Lines *lines;

	if (dwarf_getsrclines(die, &lines, &nr_lines) ||
	    dwarf_getsrcfiles(die, &unit->file_table, &nr_files))
		dwu_note_gap(unit, dwarf_diename(die), "has a damaged line table");
	unit->files.count = 0;
	memset(dwu_extend(&unit->files, nr_files), 0, nr_files * sizeof(struct dwu_record *));
	unit->lines.count = 0;
	add_line(unit, 0, unit->builder->no_file, 0);
	for (i = 0; i < nr_lines; i++)
		read_line(unit, dwarf_onesrcline(lines, i));
	add_line(unit, U64_MAX, unit->builder->no_file, 0);
}

static int by_address(const void *left, const void *right)
{
	const struct dwu_line *a = left, *b = right;

	return dwu_order(a->address, b->address) ?: dwu_order(a->line, b->line);
}

/* Clang's assembler steps backwards after a subsection, and libdw takes that for 4 GB forwards. */
static void fold_lines(struct dwu_unit *unit)
{
	u64 base = unit->builder->base;
	size_t i;

	for (i = 1; i + 1 < unit->lines.count; i++)
		unit->lines.at[i].address = base + (u32)(unit->lines.at[i].address - base);
	dwu_sort(&unit->lines, by_address);
}

static u32 add_instance(struct dwu_unit *unit, struct dwu_instance instance)
{
	size_t count = instance.prototype.nr_parameters;

	instance.first_variable = unit->variables.count;
	memset(dwu_extend(&unit->variables, count), 0, count * sizeof(struct dwu_variable));
	*dwu_append(&unit->instances) = instance;
	return unit->instances.count - 1;
}

static void begin_function(struct dwu_unit *unit, struct dwu_prototype prototype)
{
	unit->instances.count = 0;
	unit->extents.count = 0;
	unit->variables.count = 0;
	unit->pieces.count = 0;
	unit->calls.count = 0;
	unit->passed.bytes.count = 0;
	unit->frame_base = (struct dwu_formula){};
	add_instance(unit, (struct dwu_instance){ prototype });
}

static u32 add_inlined(struct dwu_unit *unit, Dwarf_Die *die, u32 parent)
{
	u32 instance = add_instance(unit, (struct dwu_instance){
		.prototype = dwu_prototype_of(unit, die),
		.call.file = dwu_unit_file(unit, dwu_number(die, DW_AT_call_file)),
		.call.line = dwu_number(die, DW_AT_call_line),
		.parent = parent,
		.depth = unit->instances.at[parent].depth + 1,
	});
	Dwarf_Addr base, low, high;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(die, next, &base, &low, &high)) > 0)
		*dwu_append(&unit->extents) =
			(struct dwu_instance_extent){ { low, high }, instance };
	return instance;
}

/* Return false if the function is nested too deeply to describe. */
static bool read_body(struct dwu_unit *unit, Dwarf_Die *die, u32 instance, u32 nesting)
{
	bool fits = nesting < MAX_NESTING && unit->instances.at[instance].depth < DWU_MAX_SCOPES;
	Dwarf_Die child;

	dwu_for_each_child(&child, die) {
		if (!fits)
			break;
		switch (dwarf_tag(&child)) {
		case DW_TAG_formal_parameter:
			dwu_read_parameter(unit, instance, &child);
			break;
		case DW_TAG_call_site:
		case DW_TAG_GNU_call_site:
			dwu_read_call(unit, &child);
			break;
		case DW_TAG_lexical_block:
			fits = read_body(unit, &child, instance, nesting + 1);
			break;
		case DW_TAG_inlined_subroutine:
			fits = read_body(unit, &child, add_inlined(unit, &child, instance),
					 nesting + 1);
			break;
		}
	}
	return fits;
}

static bool lists_all_tail_calls(struct dwu_unit *unit, Dwarf_Die *die)
{
	if (unit->clang_version && dwu_may_jump_to_thunk(&unit->builder->thunk_jumps, die))
		return false;
	return dwarf_hasattr(die, DW_AT_call_all_calls) ||
	       dwarf_hasattr(die, DW_AT_call_all_tail_calls) ||
	       dwarf_hasattr(die, DW_AT_GNU_all_call_sites) ||
	       dwarf_hasattr(die, DW_AT_GNU_all_tail_call_sites);
}

static struct dwu_formula frame_base_of(struct dwu_unit *unit, Dwarf_Die *function)
{
	Dwarf_Attribute attribute;
	struct dwu_formula base =
		dwu_compile_value(unit, dwarf_attr(function, DW_AT_frame_base, &attribute));

	/* Older ones go on counting from x86's stack pointer while they push arguments. */
	if (unit->clang_version && unit->clang_version < 17 &&
	    unit->builder->map->image->elf.abi == &dwu_abi_x86_64 &&
	    base.base == DWU_FROM_REGISTER && base.key == dwu_abi_x86_64.sp)
		return (struct dwu_formula){};
	return base;
}

static void convert_function(struct dwu_unit *unit, Dwarf_Die *die)
{
	Dwarf_Addr base, low, high;
	struct dwu_record *calls;
	ptrdiff_t next = 0;
	u64 first, entry;

	if ((!dwarf_hasattr(die, DW_AT_low_pc) && !dwarf_hasattr(die, DW_AT_ranges)) ||
	    !dwu_first_address(die, &first) || first < unit->builder->base)
		return;
	begin_function(unit, dwu_prototype_of(unit, die));
	unit->frame_base = frame_base_of(unit, die);
	if (!read_body(unit, die, 0, 0))
		return dwu_note_gap(unit, dwarf_diename(die),
				    "has inline functions nested too deeply");

	entry = dwu_entry_address(unit, first);
	calls = dwu_calls_record(unit, entry, lists_all_tail_calls(unit, die));
	while ((next = dwarf_ranges(die, next, &base, &low, &high)) > 0)
		dwu_add_span(unit, (struct dwu_extent){ low == first ? entry : low, high }, low,
			     calls);
}

static void convert_functions(struct dwu_unit *unit, Dwarf_Die *parent, u32 nesting)
{
	Dwarf_Die child;
	int end;

	for (end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_subprogram)
			convert_function(unit, &child);
		else if (tag == DW_TAG_namespace && nesting < MAX_NESTING)
			convert_functions(unit, &child, nesting + 1);
	}
	if (end < 0)
		dwu_note_gap(unit, dwarf_diename(&unit->die), "has damaged debug info");
}

/* Assembly that is typed as a function keeps to the calling convention, and returns. */
static void convert_by_symbols(struct dwu_unit *unit, struct dwu_extent range, bool is_assembly)
{
	while (range.low < range.high) {
		const struct dwu_symbol *symbol = dwu_symbol_before(unit->builder->map->symbols,
								    range.high - 1);
		struct dwu_extent extent = range;
		bool returns;

		if (!symbol || symbol->elf->st_value < unit->builder->base)
			return;
		extent.low = max_t(u64, symbol->elf->st_value, range.low);
		returns = is_assembly && ELF64_ST_TYPE(symbol->elf->st_info) == STT_FUNC;
		begin_function(unit, dwu_bare_prototype(unit, symbol->name));
		dwu_add_span(unit, extent, extent.low,
			     dwu_calls_record(unit, symbol->elf->st_value, returns));
		range.high = extent.low;
	}
}

/* GCC describes only one of several identical functions, though each has its lines. */
static void convert_undescribed(struct dwu_unit *unit, struct dwu_extent range, size_t first_span)
{
	const struct dwu_symbol_index *symbols = unit->builder->map->symbols;
	const struct dwu_symbol *symbol = dwu_symbol_before(symbols, range.high - 1);
	size_t count = unit->spans.count, i;

	for (; symbol && symbol->elf->st_value >= range.low;
	     symbol = symbol == symbols->code.at ? NULL : symbol - 1) {
		u64 start = symbol->elf->st_value, end = start + symbol->elf->st_size;
		struct dwu_extent extent = { start, min(end, range.high) };

		for (i = first_span; i < count; i++)
			if (unit->spans.at[i].extent.low < extent.high &&
			    unit->spans.at[i].extent.high > extent.low)
				break;
		if (i == count)
			convert_by_symbols(unit, extent, false);
	}
}

static void note_missing_split_unit(struct dwu_unit *unit, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;

	dwu_note_gap(unit, dwarf_formstring(dwarf_attr(die, DW_AT_dwo_name, &attribute) ?:
					    dwarf_attr(die, DW_AT_GNU_dwo_name, &attribute)),
		     "(split DWARF) was not found; prepare the file in its build tree");
}

/* Lists are read directly unless they may hold indices into the unit's table of addresses. */
static void find_lists(struct dwu_unit *unit, Dwarf_Die *die, u16 version)
{
	bool direct = version >= 5 && !dwarf_hasattr(die, DW_AT_addr_base);

	unit->lists = direct ? unit->builder->loclists : (struct dwu_cursor){};
	if (dwarf_lowpc(die, &unit->list_base))
		unit->list_base = 0;
}

/* Return 0 for another compiler. */
static int clang_version_of(Dwarf_Die *die)
{
	static const char before[] = "clang version ";
	Dwarf_Attribute attribute;
	const char *producer = dwarf_formstring(dwarf_attr(die, DW_AT_producer, &attribute));
	const char *name = producer ? strstr(producer, before) : NULL;

	return name ? atoi(name + strlen(before)) : 0;
}

void dwu_convert_unit(struct dwu_unit *unit, Dwarf_Die *die)
{
	bool is_assembly = dwarf_srclang(die) == DW_LANG_Mips_Assembler;
	Dwarf_Addr base, low, high;
	ptrdiff_t next = 0;
	size_t first_span = unit->spans.count;
	u16 version;
	u8 type;

	if (dwarf_ranges(die, 0, &base, &low, &high) <= 0 ||
	    dwarf_cu_info(die->cu, &version, &type, NULL, &unit->die, NULL, NULL, NULL))
		return;
	if (type != DW_UT_skeleton)
		unit->die = *die;
	else if (!unit->die.addr)
		note_missing_split_unit(unit, die);
	read_lines(unit, die);
	if (is_assembly)
		fold_lines(unit);
	find_lists(unit, die, version);

	if (unit->die.addr && !is_assembly) {
		unit->clang_version = clang_version_of(&unit->die);
		convert_functions(unit, &unit->die, 0);
	}
	while ((next = dwarf_ranges(die, next, &base, &low, &high)) > 0) {
		if (is_assembly)
			convert_by_symbols(unit, (struct dwu_extent){ low, high }, true);
		else
			convert_undescribed(unit, (struct dwu_extent){ low, high }, first_span);
	}
	unit->declared.count = 0;
	free(unit->prototypes.slots);
	free(unit->types.slots);
	unit->prototypes = (struct dwu_memo){};
	unit->types = (struct dwu_memo){};
}

void dwu_unit_free_scratch(struct dwu_unit *unit)
{
	free(unit->files.at);
	free(unit->lines.at);
	free(unit->declared.at);
	free(unit->instances.at);
	free(unit->extents.at);
	free(unit->variables.at);
	free(unit->pieces.at);
	free(unit->calls.at);
	free(unit->owners.at);
	free(unit->visits.at);
	dwu_draft_free(&unit->passed);
	dwu_draft_free(&unit->draft);
	dwu_draft_free(&unit->inner);
}
