/* SPDX-License-Identifier: GPL-2.0-only */
/* An object's CFI, compiled for look-ups that need no parsing. Immutable once built. */
#ifndef DWU_TABLE_H
#define DWU_TABLE_H

#include "dwarf/cfi.h"
#include "dwarf/rule.h"
#include "error.h"

#define DWU_MAX_TEXT_BYTES	BIT(31)
#define DWU_MAX_ROWS		BIT(26)
#define DWU_MAX_RULES		U16_MAX

/* Code is indexed in blocks, so that a byte gives a row's place in its block. */
#define DWU_BLOCK_SIZE		256

/* A section of code, by link address. @first_block is the table's to set. */
struct dwu_span {
	u64 start;
	u64 size;
	u32 first_block;
};

/**
 * struct dwu_table - the rule at each address; one allocation, for kvfree()
 * @bytes: the size of that allocation
 * @nr_spans: the length of @spans
 * @nr_rows: the length of @row_offsets and @row_rules
 * @nr_rules: how many distinct rules there are
 * @nr_refused: how many FDEs could not be interpreted
 * @spans: by rising address
 * @blocks: for each block, and for one more, the first row at or after its start
 * @row_offsets: where in its block each row starts; it lasts until the next
 * @row_rules: for each row an index into @rules
 * @rules: the first is NULL, for code without CFI
 */
struct dwu_table {
	size_t bytes;
	u32 nr_spans;
	u32 nr_rows;
	u32 nr_rules;
	u32 nr_refused;
	struct dwu_span *spans;
	u32 *blocks;
	u8 *row_offsets;
	u16 *row_rules;
	const struct dwu_rule **rules;
};

/* FDEs outside @spans are dropped. Where two overlap, the earlier address and section win. */
struct dwu_table_input {
	const struct dwu_cfi *sections;
	unsigned int nr_sections;
	const struct dwu_span *spans;
	unsigned int nr_spans;
};

/* Return 0, or a negative errno with @error filled in. May sleep. */
int dwu_table_compile(const struct dwu_table_input *input, struct dwu_table **table,
		      struct dwu_error *error);

/* Return the rule at the link address @address, or NULL if that has no CFI. */
const struct dwu_rule *dwu_table_lookup(const struct dwu_table *table, u64 address);

/* The same in two parts, for those who keep the span. The first returns NULL if there is none. */
const struct dwu_span *dwu_table_span(const struct dwu_table *table, u64 address);

static __always_inline const struct dwu_rule *
dwu_table_rule(const struct dwu_table *table, const struct dwu_span *span, u32 offset)
{
	const u32 *block = &table->blocks[span->first_block + offset / DWU_BLOCK_SIZE];
	size_t row = block[0], end = block[1];

	/* A block has few rows. Each span starts with one, so there always is an earlier row. */
	if (end - row > 4 && table->row_offsets[(row + end) / 2] <= (u8)offset)
		row = (row + end) / 2 + 1;
	while (row < end && table->row_offsets[row] <= (u8)offset)
		row++;
	return table->rules[table->row_rules[row - 1]];
}

#endif /* DWU_TABLE_H */
