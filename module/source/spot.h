/* SPDX-License-Identifier: GPL-2.0-only */
/* From an address to its function, the functions inlined there, and the line in each. */
#ifndef DWU_SOURCE_SPOT_H
#define DWU_SOURCE_SPOT_H

#include "source/map.h"

/**
 * struct dwu_scope - a function that is active at some address
 * @function: its record
 * @file: the record of the file where it stands
 * @line: the line where it stands; for all but the innermost scope, that of a call
 * @start: where in the span it was last entered
 * @ordinal: how many scopes the span entered before; selects its block of locations
 */
struct dwu_scope {
	u32 function;
	u32 file;
	u32 line;
	u32 start;
	u32 ordinal;
};

/* Too large for a crash's stack. @scope[0] is the real function; @offset is within @span. */
struct dwu_spot {
	const struct dwu_source *source;
	struct dwu_map_span span;
	u32 offset;
	u32 entered;
	u32 depth;
	struct dwu_scope scope[DWU_MAX_SCOPES];
};

bool dwu_spot_find(struct dwu_spot *spot, const struct dwu_source *source, u64 address);

/* For walking all rows of @spot->span. A fault shows as a failure of the span's cursor. */
void dwu_spot_rewind(struct dwu_spot *spot);
u32 dwu_spot_next_row(struct dwu_spot *spot);

#endif /* DWU_SOURCE_SPOT_H */
