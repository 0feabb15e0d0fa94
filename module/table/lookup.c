// SPDX-License-Identifier: GPL-2.0-only
/* Finds the rule at an address. This runs while the kernel is crashing. */

#include "table/table.h"

static const struct dwu_span *find_span(const struct dwu_table *table, u64 address)
{
	u32 low = 0, high = table->nr_spans;

	while (low < high) {
		u32 middle = (low + high) / 2;
		const struct dwu_span *span = &table->spans[middle];

		if (address < span->start)
			high = middle;
		else if (address - span->start >= span->size)
			low = middle + 1;
		else
			return span;
	}
	return NULL;
}

const struct dwu_rule *dwu_table_lookup(const struct dwu_table *table, u64 address)
{
	const struct dwu_span *span = find_span(table, address);
	const u32 *block;
	u32 offset, row;

	if (!span)
		return NULL;
	offset = address - span->start;
	block = &table->blocks[span->first_block + offset / DWU_BLOCK_SIZE];
	/* A block has few rows. Each span starts with one, so there always is an earlier row. */
	row = block[0];
	while (row < block[1] && table->row_offsets[row] <= offset % DWU_BLOCK_SIZE)
		row++;
	return table->rules[table->row_rules[row - 1]];
}
