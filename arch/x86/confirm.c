// SPDX-License-Identifier: GPL-2.0-only
/* The frames that the kernel's own unwinder vouches for. */

#include "internal.h"
#include "trace/rewritten.h"

/*
 * Where ORC has nothing, the kernel gives up or guesses at a frame pointer. If
 * we had better knowledge there, let it go on from the frame that we found.
 */
static bool resume_after_guess(struct dwu_walker *walker, struct dwu_confirmation *confirmation)
{
	const struct dwu_trace *trace = confirmation->trace;
	unsigned int next = confirmation->next;
	const struct dwu_frame *last = &trace->frames[next - 1];

	if (!IS_ENABLED(CONFIG_UNWINDER_ORC) ||
	    (last->method == DWU_BY_ORC && !last->interrupted) ||
	    next >= min_t(unsigned int, trace->nr_frames, DWU_MAX_STATES) ||
	    last->method == DWU_BY_CFI || last->method == DWU_BY_SCAN)
		return false;
	confirmation->failed = false;
	confirmation->next++;
	dwu_x86_kernel_step(walker, &trace->states[next].regs);
	return true;
}

/* It undoes the graph tracer and then a return probe, which fails if the probe came second. */
static void undo_rewriting(struct dwu_walker *walker, struct unwind_state *state)
{
#ifdef CONFIG_UNWINDER_ORC
	u64 slot = state->sp - sizeof(u64);
#else
	u64 slot = (u64)(state->bp + 1);
#endif

	if (!state->regs)
		state->ip = dwu_true_return_address(walker, state->ip, slot);
}

static void follow(struct dwu_walker *walker, struct dwu_confirmation *confirmation)
{
	struct unwind_state *state = &walker->arch.unwinder;

	for (; !unwind_done(state); unwind_next_frame(state)) {
		/* Saved registers can hold a wild pc, but those of user space are no frame. */
		bool saved = state->regs && !dwu_arch_saved_in_user_mode(state->regs);

		/* ORC misplaces them in parts of the entry code. */
		if (state->regs && !dwu_x86_are_flags(dwu_stack_word((u64)&state->regs->flags)))
			return;
		undo_rewriting(walker, state);
		if ((saved || unwind_get_return_address(state)) &&
		    !dwu_vouch(confirmation, state->ip))
			return;
	}
}

void dwu_arch_confirm(struct dwu_walker *walker, const struct dwu_origin *origin,
		      struct dwu_confirmation *confirmation)
{
	const struct dwu_regs *first = &confirmation->trace->states[0].regs;
	struct unwind_state *state = &walker->arch.unwinder;

	if (dwu_x86_has_unreadable_probes(origin->task)) {
		confirmation->next = confirmation->trace->nr_frames;
		confirmation->failed = true;
		return;
	}
	/* It finds its own way to our first frame, so that it checks where we started too. */
	__unwind_start(state, origin->task, origin->regs,
		       (unsigned long *)(origin->regs ? origin->regs->sp :
							first->value[DWU_X86_RSP]));
	do
		follow(walker, confirmation);
	while (resume_after_guess(walker, confirmation));
}
