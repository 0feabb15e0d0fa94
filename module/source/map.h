/* SPDX-License-Identifier: GPL-2.0-only */
/* A source map in memory, and its records. Every read is bounded, checked map or not. */
#ifndef DWU_SOURCE_MAP_H
#define DWU_SOURCE_MAP_H

#include "dwarf/cursor.h"
#include "error.h"
#include "source/format.h"

/* The parts for arguments are absent unless @has_args. */
struct dwu_source {
	struct {
		const u8 *bytes;
		size_t size;
	} part[DWU_NR_PARTS];
	bool has_args;
};

/* A stretch of one function's code. The other members are offsets of records. */
struct dwu_map_span {
	struct dwu_cursor rows;
	u32 nr_rows;
	u32 start;
	u32 size;
	u32 function;
	u32 calls;
	u32 locations;
};

struct dwu_function {
	const char *name;
	u32 file;
	u32 line;
	u32 signature;
};

struct dwu_parameter {
	const char *name;
	enum dwu_kind kind;
	u32 size;
	u32 enumerators;
};

static inline struct dwu_cursor dwu_source_at(const struct dwu_source *source, enum dwu_part part,
					      u64 offset)
{
	const void *bytes = source->part[part].bytes;
	struct dwu_cursor cursor = dwu_cursor(bytes ?: "", source->part[part].size);

	dwu_take(&cursor, offset);
	return cursor;
}

/* Consume a length and that many bytes, and return those. */
static inline struct dwu_cursor dwu_block(struct dwu_cursor *cursor)
{
	return dwu_split(cursor, dwu_uleb(cursor));
}

u64 dwu_source_base(const struct dwu_source *source);
const struct dwu_index_entry *dwu_source_index(const struct dwu_source *source, size_t *count);
const struct dwu_export *dwu_source_exports(const struct dwu_source *source, size_t *count);
const char *dwu_source_string(const struct dwu_source *source, u32 offset);
struct dwu_cursor dwu_source_block(const struct dwu_source *source, enum dwu_part part, u32 first,
				   u32 skip);

void dwu_span_read(struct dwu_cursor *cursor, struct dwu_map_span *span);
void dwu_function_read(struct dwu_cursor *cursor, struct dwu_function *function);
void dwu_parameter_read(struct dwu_cursor *cursor, struct dwu_parameter *parameter);

bool dwu_span_find(const struct dwu_source *source, u64 address, struct dwu_map_span *span);
bool dwu_export_find(const struct dwu_source *source, const char *name, u64 *address);

int dwu_source_check(const struct dwu_source *source, struct dwu_error *error);

#endif /* DWU_SOURCE_MAP_H */
