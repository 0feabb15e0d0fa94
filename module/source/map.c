// SPDX-License-Identifier: GPL-2.0-only
/* Finding and decoding the records of a source map. */

#include "source/map.h"

u64 dwu_source_base(const struct dwu_source *source)
{
	struct dwu_cursor index = dwu_source_at(source, DWU_INDEX, 0);

	return dwu_u64(&index);
}

const struct dwu_index_entry *dwu_source_index(const struct dwu_source *source, size_t *count)
{
	struct dwu_cursor index = dwu_source_at(source, DWU_INDEX, sizeof(u64));

	*count = dwu_left(&index) / sizeof(struct dwu_index_entry);
	return (const void *)index.pos;
}

const struct dwu_export *dwu_source_exports(const struct dwu_source *source, size_t *count)
{
	*count = source->part[DWU_EXPORTS].size / sizeof(struct dwu_export);
	return (const void *)dwu_source_at(source, DWU_EXPORTS, 0).pos;
}

const char *dwu_source_string(const struct dwu_source *source, u32 offset)
{
	struct dwu_cursor cursor = dwu_source_at(source, DWU_STRINGS, offset);

	return dwu_string(&cursor);
}

/* The contents of the block that stands @skip blocks after the one at @first. */
struct dwu_cursor dwu_source_block(const struct dwu_source *source, enum dwu_part part, u32 first,
				   u32 skip)
{
	struct dwu_cursor cursor = dwu_source_at(source, part, first);

	while (skip-- && !cursor.failed)
		dwu_block(&cursor);
	return dwu_block(&cursor);
}

/* Leaves @cursor at the rows, whose end only decoding them finds. */
void dwu_span_read(struct dwu_cursor *cursor, struct dwu_map_span *span)
{
	span->size = dwu_uleb(cursor);
	span->function = dwu_uleb(cursor);
	span->calls = dwu_uleb(cursor);
	span->locations = dwu_uleb(cursor);
	span->nr_rows = dwu_uleb(cursor);
	span->rows = *cursor;
}

void dwu_function_read(struct dwu_cursor *cursor, struct dwu_function *function)
{
	function->file = dwu_uleb(cursor);
	function->line = dwu_uleb(cursor);
	function->signature = dwu_uleb(cursor);
	function->name = dwu_string(cursor);
}

void dwu_parameter_read(struct dwu_cursor *cursor, struct dwu_parameter *parameter)
{
	u8 type = dwu_u8(cursor);

	parameter->kind = type >> DWU_TYPE_SHIFT;
	parameter->size = type & DWU_TYPE_SIZE;
	parameter->enumerators = dwu_kind_is_enum(parameter->kind) ? dwu_uleb(cursor) : 0;
	parameter->name = dwu_string(cursor);
	if (parameter->kind >= DWU_NR_KINDS || parameter->size > sizeof(u64) ||
	    (parameter->size && parameter->kind == DWU_KIND_OTHER) ||
	    (!parameter->size && parameter->kind != DWU_KIND_OTHER))
		dwu_cursor_fail(cursor);
}

/* Find the span that holds the link address @address. */
bool dwu_span_find(const struct dwu_source *source, u64 address, struct dwu_map_span *span)
{
	u64 offset = address - dwu_source_base(source);
	const struct dwu_index_entry *index;
	struct dwu_cursor cursor;
	size_t low = 0, high;

	index = dwu_source_index(source, &high);
	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (index[middle].start <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return false;

	cursor = dwu_source_at(source, DWU_SPANS, index[low - 1].span);
	dwu_span_read(&cursor, span);
	span->start = index[low - 1].start;
	return offset - span->start < span->size;
}

struct export_key {
	const struct dwu_source *source;
	const char *name;
};

static int compare_export(const void *wanted, const void *candidate)
{
	const struct dwu_export *export = candidate;
	const struct export_key *key = wanted;

	return strcmp(key->name, dwu_source_string(key->source, export->name));
}

/* Find the link address of a function that other objects call by @name. */
bool dwu_export_find(const struct dwu_source *source, const char *name, u64 *address)
{
	struct export_key key = { source, name };
	const struct dwu_export *export;
	size_t count;

	export = dwu_source_exports(source, &count);
	export = bsearch(&key, export, count, sizeof(*export), compare_export);
	if (export)
		*address = dwu_source_base(source) + export->entry;
	return export;
}
