/* SPDX-License-Identifier: GPL-2.0-only */
/* A trace is confirmed if it has, in order, every frame that the kernel's method vouches for. */
#ifndef DWU_CONFIRM_H
#define DWU_CONFIRM_H

#include "trace/trace.h"

/* If @trace is not confirmed, it is no longer complete, and its doubtful frames are guesses. */
void dwu_confirm(struct dwu_trace *trace, struct dwu_walker *walker,
		 const struct dwu_origin *origin);

/*
 * The frames before @next are confirmed. In a recursion it shows only at the
 * end whether the first frame was overlooked, so @undecided says that it may be.
 */
struct dwu_confirmation {
	const struct dwu_trace *trace;
	unsigned int next;
	bool undecided;
	bool failed;
};

/* The kernel's method finds @pc next. Return whether the trace has it too. */
bool dwu_vouch(struct dwu_confirmation *confirmation, u64 pc);

#endif /* DWU_CONFIRM_H */
