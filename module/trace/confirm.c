// SPDX-License-Identifier: GPL-2.0-only
/* Holds a trace against the kernel's own method. This runs while the kernel is crashing. */

#include "trace/arch.h"
#include "trace/confirm.h"

/* Whether the kernel's method can overlook the frame at @index: its callee need have no record. */
static bool may_be_overlooked(const struct dwu_trace *trace, unsigned int index)
{
	const struct dwu_frame *callee = &trace->frames[index - 1];

	return callee->interrupted || callee->method != DWU_BY_CFI;
}

static bool is_frame_at(const struct dwu_frame *frame, u64 pc)
{
	/* After a breakpoint, the saved pc is past the instruction that we name. */
	return frame->pc == pc || (frame->boundary && frame->pc + DWU_ARCH_TRAP_SKID == pc);
}

bool dwu_vouch(struct dwu_confirmation *confirmation, u64 pc)
{
	const struct dwu_trace *trace = confirmation->trace;
	bool undecided = confirmation->undecided;
	unsigned int i;

	confirmation->failed = true;
	for (i = confirmation->next; i < trace->nr_frames && !trace->frames[i].guess; i++) {
		undecided = undecided && trace->frames[i].pc == trace->frames[i - 1].pc;
		if (is_frame_at(&trace->frames[i], pc)) {
			confirmation->next = i + 1;
			confirmation->undecided = undecided || may_be_overlooked(trace, i);
			confirmation->failed = false;
			return true;
		}
		if (!undecided && !may_be_overlooked(trace, i))
			return false;
		undecided = false;
	}
	/* Ours ends earlier, which says nothing against the frames that it has. */
	confirmation->next = i;
	return false;
}

/*
 * Only the end of the stack bears out a frame without a name, or the caller of
 * a wild pc, which may come from a return and not from a call.
 */
static bool is_doubtful(struct dwu_walker *walker, const struct dwu_trace *trace,
			unsigned int index)
{
	const struct dwu_frame *frame = &trace->frames[index], *callee = frame - 1;

	return callee->guess ||
	       (callee->interrupted && !dwu_arch_may_be_code(walker, callee->pc)) ||
	       (!frame->boundary && !dwu_symbol_at(walker, frame->pc - 1));
}

void dwu_confirm(struct dwu_trace *trace, struct dwu_walker *walker,
		 const struct dwu_origin *origin)
{
	/* The first frame is given, and the kernel's method starts after it. */
	struct dwu_confirmation confirmation = { .trace = trace, .next = 1 };
	unsigned int i;

	dwu_arch_confirm(walker, origin, &confirmation);
	if (trace->stop == DWU_COMPLETE && !confirmation.failed)
		return;
	if (trace->stop == DWU_COMPLETE)
		trace->stop = DWU_STOP_UNCONFIRMED;
	for (i = 1; i < trace->nr_frames; i++)
		if ((confirmation.failed && i >= confirmation.next) ||
		    is_doubtful(walker, trace, i))
			trace->frames[i].guess = true;
}
