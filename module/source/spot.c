// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lines and inlining are one stream of rows. Each row edits a stack of scopes,
 * so the line of an inlined call is simply the line where its caller stands.
 */

#include "source/spot.h"

static void enter_scope(struct dwu_spot *spot, u32 function)
{
	struct dwu_cursor record = dwu_source_at(spot->source, DWU_FUNCTIONS, function);
	struct dwu_scope *scope;

	if (spot->depth == DWU_MAX_SCOPES) {
		dwu_cursor_fail(&spot->span.rows);
		return;
	}
	scope = &spot->scope[spot->depth++];
	scope->function = function;
	scope->file = dwu_uleb(&record);
	scope->line = dwu_uleb(&record);
	scope->start = spot->offset;
	scope->ordinal = spot->entered++;
}

/* Move within the innermost scope. Return whether that entered another, which moves next. */
static bool move(struct dwu_spot *spot)
{
	struct dwu_scope *scope = &spot->scope[spot->depth - 1];
	struct dwu_cursor *rows = &spot->span.rows;
	s64 step = dwu_sleb(rows);

	scope->line += step >> DWU_MOVE_SHIFT;
	if (step & DWU_MOVE_HAS_FILE)
		scope->file = dwu_uleb(rows);
	if (step & DWU_MOVE_ENTERS)
		enter_scope(spot, dwu_uleb(rows));
	return step & DWU_MOVE_ENTERS;
}

void dwu_spot_rewind(struct dwu_spot *spot)
{
	spot->offset = 0;
	spot->entered = 0;
	spot->depth = 0;
	enter_scope(spot, spot->span.function);
}

/* Apply one row, and return the index of the outermost scope that it touched. */
u32 dwu_spot_next_row(struct dwu_spot *spot)
{
	struct dwu_cursor *rows = &spot->span.rows;
	u64 head = dwu_uleb(rows), advance = head >> DWU_ROW_SHIFT;
	u64 left = head & DWU_ROW_MANY_LEFT;
	u32 touched;

	if (left == DWU_ROW_MANY_LEFT)
		left = dwu_uleb(rows);
	if (left >= spot->depth || advance >= spot->span.size - spot->offset) {
		dwu_cursor_fail(rows);
		return 0;
	}
	spot->offset += advance;
	spot->depth -= left;
	touched = spot->depth - 1;
	while (move(spot))
		;
	return touched;
}

static u64 next_row_offset(const struct dwu_spot *spot)
{
	struct dwu_cursor rows = spot->span.rows;

	return spot->offset + (dwu_uleb(&rows) >> DWU_ROW_SHIFT);
}

/* Describe the link address @address. The work is linear in the size of its function. */
bool dwu_spot_find(struct dwu_spot *spot, const struct dwu_source *source, u64 address)
{
	struct dwu_map_span *span = &spot->span;
	u32 wanted, rows;

	if (!dwu_span_find(source, address, span))
		return false;
	wanted = address - dwu_source_base(source) - span->start;
	spot->source = source;
	dwu_spot_rewind(spot);
	for (rows = span->nr_rows; rows && !span->rows.failed; rows--) {
		if (next_row_offset(spot) > wanted)
			break;
		dwu_spot_next_row(spot);
	}
	spot->offset = wanted;
	return !span->rows.failed;
}
