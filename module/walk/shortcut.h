/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A step that was made once, cut down to sixteen bits that replay it on just
 * the pc, stack pointer and frame pointer. A memo keeps them by address. Each
 * entry is one word, the address above the bits, so its readers need no lock.
 */
#ifndef DWU_SHORTCUT_H
#define DWU_SHORTCUT_H

#include "walk/walk.h"

/*
 * After a CALL the return address lies just below the CFA. Where frame records
 * are followed, that is all; elsewhere the low bits say where the CFA is, and
 * how many words further down the frame pointer. A CFA from a frame pointer that
 * has no such slot is that of a realigned frame: it is saved that far below it.
 */
#define DWU_FP_SLOT		0x0007
#define DWU_CFA_OFFSET		0x0ff8
#define DWU_CFA_FROM_FP		0x1000
#define DWU_INTERRUPTED		0x2000
#define DWU_KIND		0xc000
#define DWU_KIND_CALL		0x0000
/* The return address is still in the link register. */
#define DWU_KIND_LEAF		0x4000
/* Entry code, standing on a struct pt_regs; and code that only ever stands on the last one. */
#define DWU_KIND_ENTRY		0x8000
#define DWU_KIND_END		0xc000

#define DWU_NO_SHORTCUT		(-1)
#define DWU_RECORD_SIZE		(2 * sizeof(u64))

#define DWU_MEMO_ENTRIES	16384
/* An address may be in any entry of its group, but is looked for first in its own. */
#define DWU_MEMO_GROUP		4

/*
 * @follows_records: every function that makes a call has a frame record.
 * @signature_bits: ones in every code address, unless it is signed.
 * Being constant, these leave no trace in the loop.
 */
struct dwu_memo {
	u64 *entries;
	bool follows_records;
	u8 code_alignment;
	u64 signature_bits;
};

/* @sp is only a lower bound where records are followed. @high is its stack's top, or 0. */
struct dwu_footing {
	u64 pc;
	u64 sp;
	u64 fp;
	u64 high;
};

static __always_inline size_t dwu_memo_index(const struct dwu_memo *memo, u64 address)
{
	return address / memo->code_alignment % DWU_MEMO_ENTRIES;
}

/* The sixteen high bits of an address all equal the next one. */
static __always_inline bool dwu_memo_matches(u64 entry, u64 address, bool interrupted)
{
	return (s64)entry >> 16 == address && entry && !(entry & DWU_INTERRUPTED) == !interrupted;
}

/* Return the shortcut from @address, or DWU_NO_SHORTCUT. */
static __always_inline int dwu_memo_find(const struct dwu_memo *memo, u64 address, bool interrupted)
{
	size_t index = dwu_memo_index(memo, address), i;

	for (i = 0; i < DWU_MEMO_GROUP; i++) {
		u64 entry = READ_ONCE(memo->entries[index ^ i]);

		if (dwu_memo_matches(entry, address, interrupted))
			return (u16)entry;
	}
	return DWU_NO_SHORTCUT;
}

/* Return the entry that now holds it. */
u64 *dwu_memo_add(const struct dwu_memo *memo, u64 address, u16 bits);

/* Return the shortcut for a step by @rule that left a frame with @fp and @cfa, if there is one. */
int dwu_shortcut_of(const struct dwu_abi *abi, const struct dwu_rule *rule, u64 fp, u64 cfa,
		    bool interrupted);

static __always_inline bool dwu_take_realigned(struct dwu_footing *at, u64 offset)
{
	u64 cfa;

	if (at->fp < at->sp + offset || at->fp > at->high - sizeof(u64) || !at->high)
		return false;
	cfa = dwu_stack_word(at->fp - offset);
	if (cfa < at->fp + DWU_RECORD_SIZE || cfa >= at->high)
		return false;
	at->pc = dwu_stack_word(cfa - sizeof(u64));
	at->fp = dwu_stack_word(at->fp);
	at->sp = cfa;
	return true;
}

/* @slot is how many words below the return address the frame pointer is saved, if it is. */
static __always_inline void dwu_return_through(struct dwu_footing *at, u64 cfa, u64 slot)
{
	at->pc = dwu_stack_word(cfa - sizeof(u64));
	if (slot)
		at->fp = dwu_stack_word(cfa - sizeof(u64) * (slot + 1));
	at->sp = cfa;
}

/* No such shortcut reads below sp. A borrowed stack's top word is the old sp, and no caller. */
static __always_inline bool dwu_take_from_sp(struct dwu_footing *at, u64 bits)
{
	u64 offset = bits & DWU_CFA_OFFSET;

	/* Only an empty entry has no offset. */
	if (unlikely(!offset || at->sp + offset >= at->high))
		return false;
	dwu_return_through(at, at->sp + offset, bits & DWU_FP_SLOT);
	return true;
}

static __always_inline bool dwu_take_from_fp(struct dwu_footing *at, u64 offset, u64 slot, u64 top)
{
	u64 cfa = at->fp + offset, lowest = cfa - sizeof(u64) * (slot + 1);

	if (unlikely(lowest < at->sp || lowest >= at->high || cfa > top))
		return false;
	dwu_return_through(at, cfa, slot);
	return true;
}

/* Replay a DWU_KIND_CALL. Return false, changing nothing, if it would leave the stack. */
static __always_inline bool dwu_take_call(const struct dwu_memo *memo, struct dwu_footing *at,
					  u64 bits)
{
	u64 offset = bits & DWU_CFA_OFFSET, slot = bits & DWU_FP_SLOT;

	if (memo->follows_records)
		return dwu_take_from_fp(at, DWU_RECORD_SIZE, 1, at->high);
	if (!(bits & DWU_CFA_FROM_FP))
		return dwu_take_from_sp(at, bits);
	if (slot)
		return dwu_take_from_fp(at, offset, slot, at->high - 1);
	return dwu_take_realigned(at, offset);
}

/* The same if @entry is a plain call from @address. */
static __always_inline bool dwu_take_entry(const struct dwu_memo *memo, struct dwu_footing *at,
					   u64 entry, u64 address)
{
	if (memo->follows_records)
		return entry == address << 16 && dwu_take_call(memo, at, 0);
	if (unlikely((s64)entry >> 16 != address))
		return false;
	if (likely(!(entry & (DWU_KIND | DWU_INTERRUPTED | DWU_CFA_FROM_FP))))
		return dwu_take_from_sp(at, entry);
	return !(entry & (DWU_KIND | DWU_INTERRUPTED)) && dwu_take_call(memo, at, entry);
}

/*
 * Store return addresses from @position on, up to @end or one that is not a
 * plain call in its own entry. Return the next place. This is the cost of a frame.
 */
static __always_inline unsigned long *dwu_take_calls(const struct dwu_memo *memo,
						     struct dwu_footing *position,
						     unsigned long *next, unsigned long *end)
{
	struct dwu_footing at = *position;

	while (next < end) {
		u64 address = at.pc | memo->signature_bits;
		u64 entry = READ_ONCE(memo->entries[dwu_memo_index(memo, address)]);

		if (unlikely(!dwu_take_entry(memo, &at, entry, address)))
			break;
		*next++ = address;
	}
	*position = at;
	return next;
}

#endif /* DWU_SHORTCUT_H */
