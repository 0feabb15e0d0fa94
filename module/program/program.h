/* SPDX-License-Identifier: GPL-2.0-only */
/* An executable or a library: the parts of its file that a walk needs. */
#ifndef DWU_PROGRAM_H
#define DWU_PROGRAM_H

#include "dwarf/rows.h"
#include "elf/elf.h"
#include "table/functions.h"

/* A larger section is as if it were missing. */
#define DWU_MAX_PROGRAM_PART	BIT(26)
/* The same for an .eh_frame that comes without a table, and so has to be sorted. */
#define DWU_MAX_UNSORTED_CFI	BIT(23)

/**
 * struct dwu_program - what was found in a file; any part may be empty
 * @abi: its architecture
 * @segments: its program headers
 * @cfi: .eh_frame
 * @header: .eh_frame_hdr
 * @table: in that, pairs of offsets from its start: to a function and to its FDE
 * @table_size: how many pairs
 * @functions: the FDEs in order, where there is no @table
 * @symbols: .symtab, or else .dynsym
 */
struct dwu_program {
	const struct dwu_abi *abi;
	struct dwu_bytes segments;
	struct dwu_cfi cfi;
	struct dwu_cfi header;
	const u8 *table;
	u32 table_size;
	struct dwu_functions functions;
	struct dwu_symbols symbols;
};

/**
 * struct dwu_user_site - what a program says about one address
 * @symbol: the name of its function, not escaped; or NULL
 * @start: that function's link address
 * @size: and its size
 * @cfi: where the expressions of @rule are; NULL if there is no rule
 * @rule: the way to the caller
 */
struct dwu_user_site {
	const char *symbol;
	u64 start;
	u64 size;
	const struct dwu_cfi *cfi;
	struct dwu_rule rule;
};

/* Fill in the zeroed @program with all that is sound in @file. May sleep. */
void dwu_program_load(struct dwu_program *program, struct dwu_file *file,
		      const struct dwu_abi *abi);
void dwu_program_free(struct dwu_program *program);

/* Return the link address of the code at @offset in the file; @offset if no segment has it. */
u64 dwu_program_address(const struct dwu_program *program, u64 offset);

/* Fill in @site for the link address @address. Return false if @budget does not cover it. */
bool dwu_program_describe(struct dwu_program *program, u64 address, struct dwu_user_site *site,
			  struct dwu_rows *scratch, s64 *budget);

#endif /* DWU_PROGRAM_H */
