// SPDX-License-Identifier: GPL-2.0-only
/* The frames that the kernel's own unwinder vouches for. */

#include "internal.h"

/* The kernel does not look for the probed callers of a task that may run, and 6.1 warns. */
static bool has_unreadable_probes(struct task_struct *task)
{
#ifdef CONFIG_RETHOOK
	return task != current && task_is_running(task) && READ_ONCE(task->rethooks.first);
#else
	return false;
#endif
}

/*
 * Where ORC has nothing, the kernel guesses at a frame pointer. If that went
 * wrong where we had better knowledge, let it go on from the frame that we found.
 */
static bool resume_after_guess(struct dwu_walker *walker, struct dwu_confirmation *confirmation)
{
	const struct dwu_trace *trace = confirmation->trace;
	unsigned int next = confirmation->next;
	const struct dwu_frame *last = &trace->frames[next - 1];

	if (!IS_ENABLED(CONFIG_UNWINDER_ORC) || !unwind_error(&walker->arch.unwinder) ||
	    next >= min_t(unsigned int, trace->nr_frames, DWU_MAX_STATES) ||
	    (last->method != DWU_BY_LEAF && last->method != DWU_BY_FRAME_POINTER))
		return false;
	confirmation->failed = false;
	confirmation->next++;
	dwu_x86_kernel_step(walker, &trace->states[next].regs);
	return true;
}

static void follow(struct unwind_state *state, struct dwu_confirmation *confirmation)
{
	for (; !unwind_done(state); unwind_next_frame(state)) {
		/* Saved registers can hold a wild pc, but those of user space are no frame. */
		bool saved = state->regs && !user_mode(state->regs);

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

	if (has_unreadable_probes(origin->task))
		return;
	/* It finds its own way to our first frame, so that it checks where we started too. */
	__unwind_start(state, origin->task, origin->regs,
		       (unsigned long *)(origin->regs ? origin->regs->sp :
							first->value[DWU_X86_RSP]));
	do
		follow(state, confirmation);
	while (resume_after_guess(walker, confirmation));
}
