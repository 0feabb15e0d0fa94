/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's memo of shortcuts. It needs no RCU, and holds only code in the tree of ranges. */
#ifndef DWU_MEMO_H
#define DWU_MEMO_H

#include "native.h"
#include "walk/shortcut.h"

extern u64 dwu_memo_entries[DWU_MEMO_ENTRIES];

static const struct dwu_memo dwu_kernel_memo __maybe_unused = {
	.entries = dwu_memo_entries,
	.follows_records = DWU_ARCH_FOLLOWS_RECORDS,
	.code_alignment = DWU_ARCH_CODE_ALIGNMENT,
	.signature_bits = DWU_ARCH_SIGNATURE_BITS,
};

/* Needs preemption off. */
void dwu_remember(u64 address, u16 bits);

/* For after a range has left the tree: other code may come to lie there. */
void dwu_forget_all(void);

#endif /* DWU_MEMO_H */
