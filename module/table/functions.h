/* SPDX-License-Identifier: GPL-2.0-only */
/* The FDEs of an object's CFI sections, in the order of their addresses. */
#ifndef DWU_FUNCTIONS_H
#define DWU_FUNCTIONS_H

#include "table/table.h"

struct dwu_fde_start {
	u64 start;
	u32 section;
	u32 offset;
};

/**
 * struct dwu_functions - an index of FDEs
 * @all: the FDEs, for kvfree()
 * @count: how many
 * @nr_unsupported: those left out because their CIE is not understood
 * @program_bytes: the size of all their instructions
 * @cie: the CIE of the FDE that was last read
 */
struct dwu_functions {
	struct dwu_fde_start *all;
	u32 count;
	u32 nr_unsupported;
	size_t program_bytes;
	struct dwu_cie cie;
	/* private: */
	const struct dwu_cfi *cie_section;
	u64 cie_offset;
	int cie_result;
};

/* Fill in the zeroed @functions, checking the framing of every entry. */
int dwu_functions_index(struct dwu_functions *functions, const struct dwu_table_input *input,
			struct dwu_error *error);

/* Parse the FDE at @offset, and its CIE into @functions->cie. Return as dwu_cie_parse(). */
int dwu_functions_read(struct dwu_functions *functions, const struct dwu_cfi *cfi, u64 offset,
		       struct dwu_fde *fde);

#endif /* DWU_FUNCTIONS_H */
