/* SPDX-License-Identifier: GPL-2.0-only */
/* The distinct rules of a table being built. A kernel's 400,000 rows share a few thousand. */
#ifndef DWU_RULES_H
#define DWU_RULES_H

#include "dwarf/rule.h"

#define DWU_RULE_HASH_BITS 12

/* Starts zeroed. @bytes is the room that dwu_rules_store() needs. */
struct dwu_rules {
	u32 count;
	size_t bytes;
	struct dwu_shared_rule *buckets[BIT(DWU_RULE_HASH_BITS)];
};

/* Return the number of @rule, counting from 1, or -ENOMEM or -E2BIG. */
int dwu_rules_add(struct dwu_rules *rules, const struct dwu_rule *rule);

/* Copy the rules into @room, and point each one's entry of @index at it. */
void dwu_rules_store(const struct dwu_rules *rules, u8 *room, const struct dwu_rule **index);

void dwu_rules_free(struct dwu_rules *rules);

#endif /* DWU_RULES_H */
