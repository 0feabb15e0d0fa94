// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the memo in step with the tree of ranges. */

#include "objects/memo.h"
#include "objects/ranges.h"

u64 dwu_memo_entries[DWU_MEMO_ENTRIES] __aligned(DWU_MEMO_GROUP * sizeof(u64));

void dwu_remember(u64 address, u16 bits)
{
	u64 code = dwu_lookup_pc(address, bits & DWU_INTERRUPTED), *entry;

	if (!dwu_range_find(code))
		return;
	entry = dwu_memo_add(&dwu_kernel_memo, address, bits);
	/* Pairs with dwu_forget_all(): it sees this entry, or we see that the range is gone. */
	smp_mb();
	if (!dwu_range_find(code))
		WRITE_ONCE(*entry, 0);
}

void dwu_forget_all(void)
{
	unsigned int i;

	/* Pairs with dwu_remember(). */
	smp_mb();
	for (i = 0; i < DWU_MEMO_ENTRIES; i++)
		WRITE_ONCE(dwu_memo_entries[i], 0);
}
