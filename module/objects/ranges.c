// SPDX-License-Identifier: GPL-2.0-only
/* The tree of code ranges. It is latched, so an NMI can read it in the middle of a change. */

#include "objects/ranges.h"

static struct latch_tree_root tree;

static struct dwu_range *range_of(struct latch_tree_node *node)
{
	return container_of(node, struct dwu_range, node);
}

static bool starts_before(struct latch_tree_node *a, struct latch_tree_node *b)
{
	return range_of(a)->start < range_of(b)->start;
}

static int compare_address(void *address, struct latch_tree_node *node)
{
	if ((u64)address < range_of(node)->start)
		return -1;
	return (u64)address >= range_of(node)->end;
}

static const struct latch_tree_ops tree_ops = { .less = starts_before, .comp = compare_address };

void dwu_range_add(struct dwu_range *range)
{
	latch_tree_insert(&range->node, &tree, &tree_ops);
}

void dwu_range_remove(struct dwu_range *range)
{
	latch_tree_erase(&range->node, &tree, &tree_ops);
}

const struct dwu_range *dwu_range_find(u64 address)
{
	struct latch_tree_node *node = latch_tree_find((void *)address, &tree, &tree_ops);

	return node ? range_of(node) : NULL;
}

const struct dwu_rule *dwu_rule_find(u64 address)
{
	return dwu_range_rule(dwu_range_find(address), address);
}
