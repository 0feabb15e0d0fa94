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

/* Start from the frame @walk->step.regs, on @walk->stacks. */
void dwu_walk_start(struct dwu_walk *walk, const struct dwu_abi *abi);

bool dwu_walk_read(const struct dwu_walk *walk, u64 address, u64 *value);

/* Copy @size bytes, a multiple of eight. */
bool dwu_walk_copy(const struct dwu_walk *walk, u64 address, void *to, size_t size);

/* Move up to @address, giving up what lies below it and any stack that is left. */
bool dwu_walk_reach(struct dwu_walk *walk, u64 address);

/*
 * Make @walk->step.caller the current frame. @walk->step.cfa must be the end
 * of what the step consumed. Return false, changing nothing, if that is no progress.
 */
bool dwu_walk_advance(struct dwu_walk *walk);

#endif /* DWU_WALK_H */
