/* SPDX-License-Identifier: GPL-2.0-only */
/* A file's symbols, by name and by address. */
#ifndef DWU_SYMBOLS_H
#define DWU_SYMBOLS_H

#include "elf/elf.h"
#include "tools/dwunwind/util.h"

struct dwu_symbol {
	const char *name;
	const Elf64_Sym *elf;
};

/* @code has one symbol for each address, and only those in code. */
struct dwu_symbol_index {
	DWU_DECLARE_ARRAY(struct dwu_symbol, named);
	DWU_DECLARE_ARRAY(struct dwu_symbol, code);
};

/* The symbols of @elf must be loaded, and outlive the index. */
void dwu_symbol_index_init(struct dwu_symbol_index *index, const struct dwu_elf *elf);
void dwu_symbol_index_free(struct dwu_symbol_index *index);

/* Each returns NULL if there is none. Of several with one name, a global one is preferred. */
const struct dwu_symbol *dwu_symbol_named(const struct dwu_symbol_index *index, const char *name);
const struct dwu_symbol *dwu_symbol_before(const struct dwu_symbol_index *index, u64 address);

static inline bool dwu_symbol_is_global(const struct dwu_symbol *symbol)
{
	return ELF64_ST_BIND(symbol->elf->st_info) != STB_LOCAL;
}

#endif /* DWU_SYMBOLS_H */
