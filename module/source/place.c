// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lines and inlining are one stream of rows. Each row edits a stack of scopes,
 * so the line of an inlined call is simply the line where its caller stands.
 */

#include "source/place.h"

static void enter_scope(struct dwu_place *place, u32 function)
{
	struct dwu_cursor record = dwu_source_at(place->source, DWU_FUNCTIONS, function);
	struct dwu_scope *scope;

	if (place->depth == DWU_MAX_SCOPES) {
		dwu_cursor_fail(&place->span.rows);
		return;
	}
	scope = &place->scope[place->depth++];
	scope->function = function;
	scope->file = dwu_uleb(&record);
	scope->line = dwu_uleb(&record);
	scope->start = place->offset;
	scope->ordinal = place->entered++;
}

/* Move within the innermost scope. Return whether that entered another, which moves next. */
static bool move(struct dwu_place *place)
{
	struct dwu_scope *scope = &place->scope[place->depth - 1];
	struct dwu_cursor *rows = &place->span.rows;
	s64 step = dwu_sleb(rows);

	scope->line += step >> DWU_MOVE_SHIFT;
	if (step & DWU_MOVE_HAS_FILE)
		scope->file = dwu_uleb(rows);
	if (step & DWU_MOVE_ENTERS)
		enter_scope(place, dwu_uleb(rows));
	return step & DWU_MOVE_ENTERS;
}

void dwu_place_rewind(struct dwu_place *place)
{
	place->offset = 0;
	place->entered = 0;
	place->depth = 0;
	enter_scope(place, place->span.function);
}

/* Apply one row, and return the index of the outermost scope that it touched. */
u32 dwu_place_next_row(struct dwu_place *place)
{
	struct dwu_cursor *rows = &place->span.rows;
	u64 head = dwu_uleb(rows), advance = head >> DWU_ROW_SHIFT;
	u64 left = head & DWU_ROW_MANY_LEFT;
	u32 touched;

	if (left == DWU_ROW_MANY_LEFT)
		left = dwu_uleb(rows);
	if (left >= place->depth || advance >= place->span.size - place->offset) {
		dwu_cursor_fail(rows);
		return 0;
	}
	place->offset += advance;
	place->depth -= left;
	touched = place->depth - 1;
	while (move(place))
		;
	return touched;
}

static u64 next_row_offset(const struct dwu_place *place)
{
	struct dwu_cursor rows = place->span.rows;

	return place->offset + (dwu_uleb(&rows) >> DWU_ROW_SHIFT);
}

/* Describe the link address @address. The work is linear in the size of its function. */
bool dwu_place_find(struct dwu_place *place, const struct dwu_source *source, u64 address)
{
	struct dwu_map_span *span = &place->span;
	u32 wanted, rows;

	if (!dwu_span_find(source, address, span))
		return false;
	wanted = address - dwu_source_base(source) - span->start;
	place->source = source;
	dwu_place_rewind(place);
	for (rows = span->nr_rows; rows && !span->rows.failed; rows--) {
		if (next_row_offset(place) > wanted)
			break;
		dwu_place_next_row(place);
	}
	place->offset = wanted;
	return !span->rows.failed;
}
