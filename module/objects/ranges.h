/* SPDX-License-Identifier: GPL-2.0-only */
/* From a kernel address to what describes it, in any context. */
#ifndef DWU_RANGES_H
#define DWU_RANGES_H

#include <linux/rbtree_latch.h>

#include "table/table.h"

/* A stretch of code. Its link addresses are @bias lower. @span is NULL if it has no table. */
struct dwu_range {
	struct latch_tree_node node;
	u64 start;
	u64 end;
	u64 bias;
	const struct dwu_debug *debug;
	const struct dwu_table *table;
	const struct dwu_span *span;
};

/* The caller keeps writers apart, and frees a range only a grace period after its removal. */
void dwu_range_add(struct dwu_range *range);
void dwu_range_remove(struct dwu_range *range);

/* Both return NULL if there is none, and need an RCU read lock or preemption off. */
const struct dwu_range *dwu_range_find(u64 address);
const struct dwu_rule *dwu_rule_find(u64 address);

static __always_inline const struct dwu_rule *dwu_range_rule(const struct dwu_range *range,
							     u64 address)
{
	if (!range || !range->span)
		return NULL;
	return dwu_table_rule(range->table, range->span, address - range->start);
}

#endif /* DWU_RANGES_H */
