/* SPDX-License-Identifier: GPL-2.0-only */
/* How to get from a frame to its caller: one row of the DWARF table. */
#ifndef DWU_RULE_H
#define DWU_RULE_H

#include "dwarf/regs.h"

enum dwu_how {
	/* Of a register: it is lost. Of the CFA: the code's CFI is refused. */
	DWU_UNDEFINED,
	/* The value is base + offset, or lies in memory there. */
	DWU_IS,
	DWU_AT,
	/* The same with a general expression, whose place in its section is the offset. */
	DWU_IS_EXPRESSION,
	DWU_AT_EXPRESSION,
};

/* Bases other than a general register. */
#define DWU_BASE_CFA	DWU_NR_REGS
#define DWU_BASE_OTHER	(DWU_NR_REGS + 1)

static inline u8 dwu_base(u64 reg)
{
	return reg < DWU_NR_REGS ? reg : DWU_BASE_OTHER;
}

/* Where the CFA is, or the caller's register @reg. No padding, so that rules compare as words. */
struct dwu_place {
	s32 offset;
	u16 reg;
	u8 how;
	u8 base;
};

#define DWU_SAVED_AT(number, from_cfa) \
	{ .offset = (from_cfa), .reg = (number), .how = DWU_AT, .base = DWU_BASE_CFA }

/**
 * struct dwu_rule - one step of a walk
 * @cfa: the canonical frame address, the caller's stack pointer
 * @count: how many of @saved are in use; a stored rule ends after them
 * @return_reg: the register that gives the return address
 * @signal_frame: the caller was interrupted and made no call
 * @in_debug_frame: it is from .debug_frame
 * @plain_words: see dwu_rule_mark_plain(); 0 is always safe
 * @plain_regs: a bit for each register that a plain rule saves, other than @return_reg
 * @saved: by rising register number; a register that is not here keeps its value
 */
struct dwu_rule {
	struct dwu_place cfa;
	u8 count;
	u8 return_reg;
	u8 signal_frame : 1;
	u8 in_debug_frame : 1;
	u8 plain_words;
	u32 plain_regs;
	struct dwu_place saved[DWU_NR_REGS];
};

static inline size_t dwu_rule_size(const struct dwu_rule *rule)
{
	return offsetof(struct dwu_rule, saved) + rule->count * sizeof(rule->saved[0]);
}

/*
 * Most rules are plain: the CFA is a register plus an offset, and all that is
 * saved, the return address last, lies in the @rule->plain_words words below it.
 */
static inline void dwu_rule_mark_plain(struct dwu_rule *rule)
{
	s32 lowest = 0;
	u32 regs = 0;
	unsigned int i;

	if (rule->cfa.how != DWU_IS || rule->cfa.base >= DWU_NR_REGS || rule->signal_frame ||
	    !rule->count || rule->saved[rule->count - 1].reg != rule->return_reg)
		return;
	for (i = 0; i < rule->count; i++) {
		const struct dwu_place *place = &rule->saved[i];

		if (place->how != DWU_AT || place->base != DWU_BASE_CFA || place->offset >= 0 ||
		    place->offset < -8 * U8_MAX || place->offset % 8)
			return;
		lowest = min(lowest, place->offset);
		regs |= BIT(place->reg);
	}
	rule->plain_words = lowest / -8;
	rule->plain_regs = regs & ~BIT(rule->return_reg);
}

/* Return where @rule finds @reg, or NULL if it keeps its value. */
static inline const struct dwu_place *dwu_rule_place(const struct dwu_rule *rule, u64 reg)
{
	unsigned int i;

	for (i = 0; i < rule->count; i++)
		if (rule->saved[i].reg == reg)
			return &rule->saved[i];
	return NULL;
}

#endif /* DWU_RULE_H */
