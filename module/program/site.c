// SPDX-License-Identifier: GPL-2.0-only
/* Looks up one address in a program. A trace needs too few for tables to be worth compiling. */

#include "program/program.h"
#include "program/space.h"

#define SYMBOL_INDIRECT_FUNCTION	10
#define MAX_FDE_PROGRAM			BIT(20)
#define CFI_BYTE_COST			16

static u64 table_address(const struct dwu_program *program, u32 index, unsigned int column)
{
	const u8 *pair = program->table + index * sizeof(u64);

	return program->header.address + (s32)get_unaligned_le32(pair + column * sizeof(u32));
}

static u64 function_start(const struct dwu_program *program, u32 index)
{
	return program->table_size ? table_address(program, index, 0) :
				     program->functions.all[index].start;
}

static u64 fde_offset(const struct dwu_program *program, u32 index)
{
	return program->table_size ? table_address(program, index, 1) - program->cfi.address :
				     program->functions.all[index].offset;
}

static bool find_fde(struct dwu_program *program, u64 address, struct dwu_fde *fde)
{
	u32 low = 0, high = program->table_size ?: program->functions.count;
	struct dwu_entry entry;
	u64 offset;

	while (low < high) {
		u32 middle = low + (high - low) / 2;

		if (function_start(program, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;
	offset = fde_offset(program, low - 1);
	return !dwu_entry_parse(&program->cfi, offset, &entry) && entry.kind == DWU_ENTRY_FDE &&
	       !dwu_functions_read(&program->functions, &program->cfi, offset, fde) &&
	       fde->start <= address && address < fde->end &&
	       dwu_left(&fde->program) <= MAX_FDE_PROGRAM;
}

/*
 * No function ends with its CFA below the stack pointer. If the @last row says so, all are
 * off by that much: glibc's resolver on arm64 overlooks what the PLT has pushed for it.
 */
static void mend_cfa(struct dwu_rule *rule, const struct dwu_rule *last, u8 sp)
{
	s32 missing = -(u32)last->cfa.offset;
	unsigned int i;

	if (last->cfa.how != DWU_IS || last->cfa.base != sp || missing <= 0 ||
	    rule->cfa.how != DWU_IS || rule->cfa.base != sp)
		return;
	rule->cfa.offset += (u32)missing;
	for (i = 0; i < rule->count; i++)
		if (rule->saved[i].base == DWU_BASE_CFA)
			rule->saved[i].offset -= (u32)missing;
}

static bool find_rule(struct dwu_program *program, u64 address, struct dwu_user_site *site,
		      struct dwu_rows *rows, s64 *budget)
{
	struct dwu_fde fde;

	site->cfi = NULL;
	if (!find_fde(program, address, &fde))
		return true;
	if (!dwu_spend(budget, CFI_BYTE_COST * dwu_left(&fde.program)))
		return false;
	dwu_rows_start(rows, &program->cfi, &program->functions.cie, &fde);
	while (dwu_rows_next(rows) && rows->end <= address)
		;
	site->cfi = &program->cfi;
	site->rule = rows->rule;
	while (dwu_rows_next(rows))
		;
	mend_cfa(&site->rule, &rows->rule, program->abi->sp);
	return true;
}

/* Of several names for one function, the public one is that with the fewest underscores. */
static int privacy(const char *name, const Elf64_Sym *symbol)
{
	int underscores = name[0] != '_' ? 0 : name[1] != '_' ? 1 : 2;

	return 2 * underscores + (ELF64_ST_BIND(symbol->st_info) == STB_LOCAL);
}

static void find_symbol(const struct dwu_symbols *symbols, u64 address, struct dwu_user_site *site)
{
	const Elf64_Sym *all = symbols->table.data;
	size_t count = dwu_nr_symbols(symbols), i;
	int least_privacy = 0;

	site->symbol = NULL;
	for (i = 0; i < count; i++) {
		const Elf64_Sym *symbol = &all[i];
		const char *name;
		u8 type;

		if (likely(address - symbol->st_value >= symbol->st_size))
			continue;
		name = dwu_string_at(&symbols->names, symbol->st_name);
		type = ELF64_ST_TYPE(symbol->st_info);
		if ((type != STT_FUNC && type != SYMBOL_INDIRECT_FUNCTION) || !*name ||
		    symbol->st_shndx == SHN_UNDEF || symbol->st_value > address)
			continue;
		if (site->symbol && (symbol->st_value == site->start ?
					     privacy(name, symbol) >= least_privacy :
					     symbol->st_value < site->start))
			continue;
		site->symbol = name;
		site->start = symbol->st_value;
		site->size = symbol->st_size;
		least_privacy = privacy(name, symbol);
	}
}

bool dwu_program_describe(struct dwu_program *program, u64 address, struct dwu_user_site *site,
			  struct dwu_rows *scratch, s64 *budget)
{
	if (!dwu_spend(budget, dwu_nr_symbols(&program->symbols)))
		return false;
	find_symbol(&program->symbols, address, site);
	return find_rule(program, address, site, scratch, budget);
}
