// SPDX-License-Identifier: GPL-2.0-only
/* Finds the rule at an address. This runs while the kernel is crashing. */

#include "table/table.h"

const struct dwu_span *dwu_table_span(const struct dwu_table *table, u64 address)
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
	const struct dwu_span *span = dwu_table_span(table, address);

	return span ? dwu_table_rule(table, span, address - span->start) : NULL;
}
