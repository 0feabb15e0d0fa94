// SPDX-License-Identifier: GPL-2.0-only

#include "tools/dwunwind/symbols.h"

/* Among equals, the symbol to prefer sorts last. */
static int by_merit(const struct dwu_symbol *a, const struct dwu_symbol *b)
{
	return dwu_order(!!a->elf->st_size, !!b->elf->st_size) ?:
	       dwu_order(dwu_symbol_is_global(a), dwu_symbol_is_global(b)) ?:
	       dwu_order(b->elf->st_name, a->elf->st_name) ?:
	       dwu_order((uintptr_t)b->elf, (uintptr_t)a->elf);
}

static int by_name(const void *left, const void *right)
{
	const struct dwu_symbol *a = left, *b = right;

	return strcmp(a->name, b->name) ?:
	       dwu_order(dwu_symbol_is_global(a), dwu_symbol_is_global(b)) ?: by_merit(a, b);
}

static int by_address(const void *left, const void *right)
{
	const struct dwu_symbol *a = left, *b = right;

	return dwu_order(a->elf->st_value, b->elf->st_value) ?: by_merit(a, b);
}

/* Leaves out arm64's mapping symbols, assembler labels and the padding before x86 functions. */
static bool is_meaningful(const struct dwu_symbol *symbol)
{
	return ELF64_ST_TYPE(symbol->elf->st_info) <= STT_FUNC && !strchr("$.", symbol->name[0]) &&
	       strncmp(symbol->name, "__pfx_", strlen("__pfx_"));
}

void dwu_symbol_index_init(struct dwu_symbol_index *index, const struct dwu_elf *elf)
{
	const Elf64_Sym *all = elf->symbols.table.data;
	size_t i, kept = 0;

	*index = (struct dwu_symbol_index){};
	for (i = 0; i < dwu_nr_symbols(&elf->symbols); i++) {
		struct dwu_symbol symbol = {
			dwu_string_at(&elf->symbols.names, all[i].st_name), &all[i]
		};

		if (!all[i].st_shndx || all[i].st_shndx >= elf->nr_sections ||
		    !is_meaningful(&symbol))
			continue;
		*dwu_append(&index->named) = symbol;
		if (dwu_section_is_code(&elf->sections[all[i].st_shndx]))
			*dwu_append(&index->code) = symbol;
	}
	dwu_sort(&index->named, by_name);
	dwu_sort(&index->code, by_address);
	dwu_for_each(symbol, &index->code) {
		if (kept && index->code.at[kept - 1].elf->st_value == symbol->elf->st_value)
			kept--;
		index->code.at[kept++] = *symbol;
	}
	index->code.count = kept;
}

void dwu_symbol_index_free(struct dwu_symbol_index *index)
{
	free(index->named.at);
	free(index->code.at);
}

static int name_follows(const void *name, const void *symbol)
{
	return strcmp(((const struct dwu_symbol *)symbol)->name, name) > 0;
}

static int address_follows(const void *address, const void *symbol)
{
	return ((const struct dwu_symbol *)symbol)->elf->st_value > *(const u64 *)address;
}

const struct dwu_symbol *dwu_symbol_named(const struct dwu_symbol_index *index, const char *name)
{
	const struct dwu_symbol *symbol = dwu_last_up_to(name, index->named.at, index->named.count,
							 sizeof(*symbol), name_follows);

	return symbol && !strcmp(symbol->name, name) ? symbol : NULL;
}

const struct dwu_symbol *dwu_symbol_before(const struct dwu_symbol_index *index, u64 address)
{
	return dwu_last_up_to(&address, index->code.at, index->code.count,
			      sizeof(struct dwu_symbol), address_follows);
}
