// SPDX-License-Identifier: GPL-2.0-only
/*
 * Decodes a whole source map once, when it is loaded. Each part must be a run
 * of well-formed records, and each reference must name the start of one.
 */

#include "source/calls.h"
#include "source/formula.h"
#include "source/spot.h"

/* @starts has a bit for each byte of each part. */
struct checker {
	const struct dwu_source *source;
	u8 *starts[DWU_NR_PARTS];
	struct dwu_spot spot;
};

static bool is_absent(const struct dwu_source *source, enum dwu_part part)
{
	return dwu_part_is_for_args(part) && !source->has_args;
}

static void require(struct dwu_cursor *cursor, bool condition)
{
	if (!condition)
		dwu_cursor_fail(cursor);
}

static bool is_record(const struct checker *checker, enum dwu_part part, u64 offset)
{
	if (is_absent(checker->source, part))
		return true;
	return offset < checker->source->part[part].size &&
	       checker->starts[part][offset / 8] & BIT(offset % 8);
}

static void check_string(struct checker *checker, struct dwu_cursor *cursor)
{
	dwu_string(cursor);
}

static void check_enum(struct checker *checker, struct dwu_cursor *cursor)
{
	u64 count = dwu_uleb(cursor);

	while (count-- && !cursor->failed) {
		dwu_sleb(cursor);
		dwu_string(cursor);
	}
}

static void check_signature(struct checker *checker, struct dwu_cursor *cursor)
{
	u64 count = dwu_uleb(cursor);
	struct dwu_parameter parameter;

	while (count-- && !cursor->failed) {
		dwu_parameter_read(cursor, &parameter);
		if (dwu_kind_is_enum(parameter.kind))
			require(cursor, is_record(checker, DWU_ENUMS, parameter.enumerators));
	}
}

static void check_formulas(struct dwu_cursor *cursor, bool keyed)
{
	struct dwu_cursor block = dwu_block(cursor);
	struct dwu_formula formula;

	while (dwu_left(&block)) {
		if (keyed)
			dwu_uleb(&block);
		dwu_formula_read(&block, &formula);
	}
	require(cursor, !block.failed);
}

static void check_locations(struct checker *checker, struct dwu_cursor *cursor)
{
	check_formulas(cursor, false);
}

static void check_values(struct checker *checker, struct dwu_cursor *cursor)
{
	check_formulas(cursor, true);
}

static void check_function(struct checker *checker, struct dwu_cursor *cursor)
{
	struct dwu_function function;

	dwu_function_read(cursor, &function);
	require(cursor, is_record(checker, DWU_STRINGS, function.file) &&
		is_record(checker, DWU_SIGNATURES, function.signature));
}

static void check_calls(struct checker *checker, struct dwu_cursor *cursor)
{
	const struct dwu_source *source = checker->source;
	struct dwu_site site;

	dwu_sites_open(&site, source, cursor->pos - source->part[DWU_CALLS].bytes);
	require(&site.rest, !site.count || is_record(checker, DWU_VALUES, site.values));
	while (dwu_sites_next(&site))
		if (site.kind == DWU_TARGET_IMPORT)
			require(&site.rest, is_record(checker, DWU_STRINGS, site.target));
	*cursor = site.rest;
}

static void check_span(struct checker *checker, struct dwu_cursor *cursor)
{
	struct dwu_spot *spot = &checker->spot;
	struct dwu_map_span *span = &spot->span;
	u32 row, i;

	dwu_span_read(cursor, span);
	require(&span->rows, span->nr_rows && is_record(checker, DWU_CALLS, span->calls) &&
		is_record(checker, DWU_LOCATIONS, span->locations));
	dwu_spot_rewind(spot);
	for (row = 0; row < span->nr_rows && !span->rows.failed; row++)
		for (i = dwu_spot_next_row(spot); i < spot->depth; i++)
			require(&span->rows, is_record(checker, DWU_STRINGS, spot->scope[i].file) &&
				is_record(checker, DWU_FUNCTIONS, spot->scope[i].function));
	*cursor = span->rows;
}

static void check_exports(struct checker *checker, struct dwu_cursor *cursor)
{
	const struct dwu_export *export;
	const char *previous = "";
	size_t count;

	export = dwu_source_exports(checker->source, &count);
	for (; count-- && !cursor->failed; export++) {
		const char *name = dwu_source_string(checker->source, export->name);

		dwu_take(cursor, sizeof(*export));
		require(cursor, is_record(checker, DWU_STRINGS, export->name) &&
			strcmp(previous, name) < 0);
		previous = name;
	}
	require(cursor, !dwu_left(cursor));
}

static void check_index(struct checker *checker, struct dwu_cursor *cursor)
{
	const struct dwu_index_entry *entry;
	u64 next_start = 0;
	size_t count;

	dwu_u64(cursor);
	for (entry = dwu_source_index(checker->source, &count); count--; entry++) {
		dwu_take(cursor, sizeof(*entry));
		require(cursor, is_record(checker, DWU_SPANS, entry->span) &&
			entry->start >= next_start);
		next_start = entry->start + 1ULL;
	}
	require(cursor, !dwu_left(cursor));
}

static void (*const check_record[DWU_NR_PARTS])(struct checker *, struct dwu_cursor *) = {
	[DWU_STRINGS]		= check_string,
	[DWU_ENUMS]		= check_enum,
	[DWU_SIGNATURES]	= check_signature,
	[DWU_LOCATIONS]		= check_locations,
	[DWU_VALUES]		= check_values,
	[DWU_FUNCTIONS]		= check_function,
	[DWU_CALLS]		= check_calls,
	[DWU_SPANS]		= check_span,
	[DWU_EXPORTS]		= check_exports,
	[DWU_INDEX]		= check_index,
};

static int check_part(struct checker *checker, enum dwu_part part, struct dwu_error *error)
{
	struct dwu_cursor cursor = dwu_source_at(checker->source, part, 0);
	size_t size = dwu_left(&cursor), offset = 0, records = 0;

	if (size > U32_MAX)
		return dwu_fail(error, -EFBIG, "%s is larger than 4 GB", dwu_part_name(part));
	checker->starts[part] = dwu_alloc(DIV_ROUND_UP(size, 8), 1);
	if (!checker->starts[part])
		return dwu_out_of_memory(error);

	while (dwu_left(&cursor)) {
		offset = size - dwu_left(&cursor);
		checker->starts[part][offset / 8] |= BIT(offset % 8);
		check_record[part](checker, &cursor);
		if (!(++records % 1024))
			cond_resched();
	}
	if (cursor.failed)
		return dwu_fail(error, -EINVAL, "bad record in %s at %#zx", dwu_part_name(part),
				offset);
	return 0;
}

int dwu_source_check(const struct dwu_source *source, struct dwu_error *error)
{
	struct checker *checker = dwu_alloc(1, sizeof(*checker));
	enum dwu_part part;
	int err = 0;

	if (!checker)
		return dwu_out_of_memory(error);
	checker->source = source;
	checker->spot.source = source;
	for (part = 0; part < DWU_NR_PARTS && !err; part++)
		if (!is_absent(source, part))
			err = check_part(checker, part, error);
	for (part = 0; part < DWU_NR_PARTS; part++)
		kvfree(checker->starts[part]);
	kvfree(checker);
	return err;
}
