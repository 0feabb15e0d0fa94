/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A walk over stacks that are mapped here. Every read is checked against them,
 * and what has been walked is taken out of them, so every walk ends.
 */
#ifndef DWU_WALK_H
#define DWU_WALK_H

#include "walk/apply.h"

#define DWU_MAX_STACKS 9

/* How far below its stack an overflow can have taken the stack pointer. */
#define DWU_OVERFLOW_REACH 16384

/* Empty if @low is not below @high. */
struct dwu_stack {
	u64 low;
	u64 high;
};

/**
 * struct dwu_walk - where a walk stands
 * @step: the current frame, and the candidate for its caller
 * @stack: which of @stacks the frame is on
 * @stacks: what is still to be walked of each; the architecture numbers them
 */
struct dwu_walk {
	struct dwu_step step;
	unsigned int stack;
	struct dwu_stack stacks[DWU_MAX_STACKS];
};

/*
 * For an @address that is known to be on a stack. This is the only read that
 * KASAN does not check: frames hold its poisoned red zones.
 */
static inline u64 dwu_stack_word(u64 address)
{
	return READ_ONCE_NOCHECK(*(const u64 *)(uintptr_t)address);
}

/* Start from the frame @walk->step.regs, on @walk->stacks. */
void dwu_walk_start(struct dwu_walk *walk, const struct dwu_abi *abi);

bool dwu_walk_read(const struct dwu_walk *walk, u64 address, u64 *value);

/* Copy @size bytes, a multiple of eight. */
bool dwu_walk_copy(const struct dwu_walk *walk, u64 address, void *to, size_t size);

/* False for an interrupted frame whose stack pointer is wild. */
bool dwu_walk_is_on_stack(const struct dwu_walk *walk);

/* Move up to @address, giving up what lies below it and any stack that is left. */
bool dwu_walk_reach(struct dwu_walk *walk, u64 address);

/*
 * Make @walk->step.caller the current frame. @walk->step.cfa must be the end
 * of what the step consumed. Return false, changing nothing, if that is no progress.
 */
bool dwu_walk_advance(struct dwu_walk *walk);

/*
 * dwu_apply() and dwu_walk_advance() in place, for a plain rule at a call on
 * the current stack, where one check covers every read. This part finds the
 * CFA, or returns false if the step must be made the long way.
 */
static __always_inline bool dwu_walk_plain_cfa(const struct dwu_walk *walk,
					       const struct dwu_rule *rule, u64 *cfa)
{
	const struct dwu_stack *stack = &walk->stacks[walk->stack];
	const struct dwu_regs *regs = &walk->step.regs;
	size_t base = rule->cfa.base;

	if (!rule->plain_words || regs->interrupted || !((u64)regs->known >> base & 1))
		return false;
	*cfa = regs->value[base] + rule->cfa.offset;
	return *cfa >= stack->low + rule->plain_words * sizeof(u64) && *cfa <= stack->high &&
	       !(*cfa % sizeof(u64));
}

static __always_inline u64 dwu_walk_plain_return(const struct dwu_rule *rule, u64 cfa)
{
	return dwu_stack_word(cfa + (rule->saved + rule->count)[-1].offset);
}

/* Move to the caller, at @pc. Giving up the stack below @cfa is left to do. */
static __always_inline void dwu_walk_plain_step(struct dwu_step *step, const struct dwu_rule *rule,
						u64 cfa, u64 pc)
{
	const struct dwu_place *place, *last = &rule->saved[rule->count - 1];
	const struct dwu_abi *abi = step->abi;
	struct dwu_regs *regs = &step->regs;
	u64 *value = regs->value;

	regs->known = (regs->known & abi->callee_saved) | BIT_ULL(abi->sp) | rule->plain_regs;
	value[abi->sp] = cfa;
	for (place = rule->saved; place < last; place++)
		value[place->reg] = dwu_stack_word(cfa + place->offset);
	regs->pc = pc;
	step->cfa = cfa;
}

#endif /* DWU_WALK_H */
