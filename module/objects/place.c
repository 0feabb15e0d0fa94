// SPDX-License-Identifier: GPL-2.0-only
/*
 * Places sections by their symbols: one that both the file and the running
 * kernel have gives its section's bias. That needs no private structure, and
 * works before a module's init function runs.
 */

#include <linux/kallsyms.h>
#include <linux/module.h>

#include "elf/landmarks.h"
#include "native.h"
#include "objects/place.h"

static u64 landmarks[ARRAY_SIZE(dwu_landmarks)];

struct named_symbol {
	const char *name;
	const Elf64_Sym *symbol;
};

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct named_symbol *)a)->name,
		      ((const struct named_symbol *)b)->name);
}

static const char *name_of(const struct dwu_debug *debug, const Elf64_Sym *symbol)
{
	return dwu_string_at(&debug->symbols.names, symbol->st_name);
}

/* Return the loaded symbol called @name, unless static symbols share that name. */
static const Elf64_Sym *find_unique(const struct named_symbol *sorted, size_t count,
				    const char *name)
{
	const struct named_symbol key = { name };
	const struct named_symbol *found = bsearch(&key, sorted, count, sizeof(key), compare_names);

	if (!found || (found > sorted && !compare_names(found - 1, &key)) ||
	    (found + 1 < sorted + count && !compare_names(found + 1, &key)))
		return NULL;
	return found->symbol;
}

static void place_by(struct dwu_debug *debug, const struct named_symbol *sorted, size_t count,
		     bool with_init)
{
	const Elf64_Sym *symbol = debug->symbols.table.data;
	const Elf64_Sym *end = symbol + dwu_nr_symbols(&debug->symbols);

	for (; symbol < end; symbol++) {
		struct dwu_section *section;
		const Elf64_Sym *loaded;

		if (symbol->st_shndx >= debug->nr_sections || !symbol->st_size)
			continue;
		section = &debug->sections[symbol->st_shndx];
		if (!section->size || section->placed || (section->init && !with_init))
			continue;
		loaded = find_unique(sorted, count, name_of(debug, symbol));
		if (loaded && loaded->st_size == symbol->st_size) {
			section->bias = loaded->st_value - symbol->st_value;
			section->placed = true;
		}
	}
}

static int place_module(struct dwu_debug *debug, struct module *mod, bool with_init,
			struct dwu_error *error)
{
	/* The full table is part of the init sections. */
	const struct mod_kallsyms *kallsyms = with_init ? rcu_dereference_raw(mod->kallsyms) :
							  &mod->core_kallsyms;
	struct named_symbol *sorted = dwu_alloc(kallsyms->num_symtab, sizeof(*sorted));
	const Elf64_Sym *symbol;
	size_t count = 0;

	if (!sorted)
		return dwu_out_of_memory(error);
	for (symbol = kallsyms->symtab; symbol < kallsyms->symtab + kallsyms->num_symtab; symbol++)
		if (symbol->st_size)
			sorted[count++] = (struct named_symbol){
				.name = kallsyms->strtab + symbol->st_name,
				.symbol = symbol,
			};
	sort(sorted, count, sizeof(*sorted), compare_names, NULL);
	place_by(debug, sorted, count, with_init);
	kvfree(sorted);
	return 0;
}

u64 dwu_landmark(const char *name)
{
	return landmarks[dwu_landmark_number(name)];
}

static int place_vmlinux(struct dwu_debug *debug, struct dwu_error *error)
{
	const Elf64_Sym *linked = debug->symbols.table.data;
	u64 anchor = linked[dwu_landmark_number("sprint_symbol")].st_value;
	u64 slide = (u64)sprint_symbol - anchor;
	u32 i;

	if (!anchor)
		return dwu_fail(error, -ENODATA, "its symbol table lacks sprint_symbol");
	for (i = 0; i < ARRAY_SIZE(landmarks); i++)
		landmarks[i] = linked[i].st_value ? linked[i].st_value + slide : 0;
	/* Init code is freed, yet the boot CPU's idle task still returns into it. */
	for (i = 0; i < debug->nr_sections; i++) {
		debug->sections[i].bias = slide;
		debug->sections[i].placed = true;
	}
#ifdef DWU_ARCH_OVERFLOW_STACK
	if (dwu_landmark(DWU_ARCH_OVERFLOW_STACK))
		dwu_arch_set_overflow_stack(dwu_landmark(DWU_ARCH_OVERFLOW_STACK));
#endif
	return 0;
}

static void add_code(struct dwu_debug *debug, u64 start, u64 size, u64 bias)
{
	if (size)
		debug->ranges[debug->nr_ranges++] = (struct dwu_range){
			.start = start,
			.end = start + size,
			.bias = bias,
			.debug = debug,
			.table = debug->table,
			.span = debug->table ? dwu_table_span(debug->table, start - bias) : NULL,
		};
}

static bool is_inside(u64 start, u64 size, const void *area, u64 area_size)
{
	return size <= area_size && start - (u64)area <= area_size - size;
}

static void add_sections(struct dwu_debug *debug, const struct module *mod, bool init)
{
	const struct dwu_section *section;

	for (section = debug->sections; section < debug->sections + debug->nr_sections; section++) {
		u64 start = section->start + section->bias;
		bool inside = !init;

		if (mod && init)
			inside = is_inside(start, section->size, dwu_module_init_text(mod),
					   dwu_module_init_text_size(mod));
		else if (mod)
			inside = is_inside(start, section->size, dwu_module_text(mod),
					   dwu_module_text_size(mod));
		if (section->code && section->placed && inside)
			add_code(debug, start, section->size, section->bias);
	}
}

int dwu_place(struct dwu_debug *debug, struct module *mod, bool with_init,
	      struct dwu_error *error)
{
	int err;

	debug->ranges = dwu_alloc(max(debug->nr_sections, 2U), sizeof(*debug->ranges));
	if (!debug->ranges)
		return dwu_out_of_memory(error);
	if (!debug->table) {
		if (mod)
			add_code(debug, (u64)dwu_module_text(mod), dwu_module_text_size(mod), 0);
		if (with_init)
			add_code(debug, (u64)dwu_module_init_text(mod),
				 dwu_module_init_text_size(mod), 0);
		return 0;
	}

	err = mod ? place_module(debug, mod, with_init, error) : place_vmlinux(debug, error);
	dwu_symbols_free(&debug->symbols);
	if (err)
		return err;
	add_sections(debug, mod, false);
	if (with_init)
		add_sections(debug, mod, true);
	/* A module that had only init code has nothing left to place. */
	if (!debug->nr_ranges && mod && dwu_module_text_size(mod) && with_init)
		return dwu_fail(error, -ENODATA, "none of its functions is in the loaded module");
	return 0;
}
