/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs an FDE's call frame instructions, a row at a time. */
#ifndef DWU_ROWS_H
#define DWU_ROWS_H

#include "dwarf/cfi.h"
#include "dwarf/rule.h"

/* How deep DW_CFA_remember_state may nest. Compilers use one level. */
#define DWU_MAX_REMEMBERED 8

/**
 * struct dwu_rows - an iterator over the rows of one FDE; too large for the stack
 * @start: the current row's first address
 * @end: the address after its last
 * @rule: its rule
 * @refusal: if set, why the rest of the FDE is one row with an undefined CFA
 */
struct dwu_rows {
	u64 start;
	u64 end;
	struct dwu_rule rule;
	const char *refusal;
	/* private: */
	const struct dwu_cfi *cfi;
	const struct dwu_cie *cie;
	struct dwu_cursor program;
	u64 fde_end;
	unsigned int depth;
	struct dwu_rule initial;
	struct dwu_rule remembered[DWU_MAX_REMEMBERED];
};

void dwu_rows_start(struct dwu_rows *rows, const struct dwu_cfi *cfi, const struct dwu_cie *cie,
		    const struct dwu_fde *fde);

/* Move to the next row, which is never empty. Return false at the FDE's end. */
bool dwu_rows_next(struct dwu_rows *rows);

#endif /* DWU_ROWS_H */
