// SPDX-License-Identifier: GPL-2.0-only
/* Takes a trace. This runs while the kernel is crashing. */

#include <linux/sched/task_stack.h>

#include "params.h"
#include "trace/arch.h"
#include "trace/confirm.h"
#include "trace/sleep.h"
#include "trace/stacks.h"

#define MAX_SCANS 64

static atomic_long_t counts[DWU_NR_STOPS];

static void note_stack(struct dwu_trace *trace, const struct dwu_walk *walk)
{
	const struct dwu_stack *stack = &walk->stacks[walk->stack];
	struct dwu_stack_copy *copy = &trace->stacks[walk->stack];

	if (!copy->size && stack->low < stack->high)
		*copy = (struct dwu_stack_copy){ stack->low, stack->high - stack->low };
}

/* Record frames, from the current one on, until the walk stops. */
static enum dwu_stop record(struct dwu_trace *trace, struct dwu_walker *walker)
{
	const struct dwu_step *step = &walker->walk.step;
	enum dwu_stop stop = DWU_GO_ON;

	while (!stop) {
		unsigned int index = trace->nr_frames;

		if (index == DWU_MAX_FRAMES)
			return DWU_STOP_TOO_DEEP;
		trace->nr_frames++;
		trace->frames[index] = walker->frame;
		note_stack(trace, &walker->walk);
		if (index < DWU_MAX_STATES)
			trace->states[index].regs = step->regs;
		stop = dwu_walker_next(walker);
		trace->frames[index].method = walker->method;
		if (index < DWU_MAX_STATES)
			trace->states[index].cfa =
				!stop && walker->method == DWU_BY_CFI ? step->cfa : 0;
	}
	return stop;
}

static void record_guesses(struct dwu_trace *trace, struct dwu_walker *walker)
{
	unsigned int scans;

	for (scans = 0; scans < MAX_SCANS && dwu_walker_scan(walker); scans++) {
		enum dwu_stop stop;

		trace->frames[trace->nr_frames - 1].method = DWU_BY_SCAN;
		stop = record(trace, walker);
		if (stop == DWU_COMPLETE || stop == DWU_STOP_TOO_DEEP)
			return;
	}
}

static void skip_frames(struct dwu_walker *walker, u64 below)
{
	const struct dwu_stack *stack = &walker->walk.stacks[walker->walk.stack];

	while (stack->low <= below && below < stack->high && !dwu_walker_next(walker))
		;
}

static void copy_stacks(struct dwu_trace *trace, struct dwu_walker *walker)
{
	u32 used = 0, i;

	dwu_stacks_of(walker->task, walker->walk.stacks);
	for (i = 0; i < DWU_MAX_STACKS; i++) {
		struct dwu_stack_copy *copy = &trace->stacks[i];

		copy->offset = used;
		copy->size = min_t(u32, copy->size, sizeof(trace->stack_bytes) - used);
		if (!dwu_walk_copy(&walker->walk, copy->low, (void *)trace->stack_bytes + used,
				   copy->size))
			copy->size = 0;
		used += copy->size;
	}
}

const void *dwu_trace_bytes(const struct dwu_trace *trace, u64 address, size_t size)
{
	const struct dwu_stack_copy *copy;

	for (copy = trace->stacks; copy < trace->stacks + DWU_MAX_STACKS; copy++)
		if (size <= copy->size && address - copy->low <= copy->size - size)
			return (const void *)trace->stack_bytes + copy->offset +
			       (address - copy->low);
	return NULL;
}

static void walk(struct dwu_trace *trace, struct dwu_walker *walker,
		 const struct dwu_origin *origin)
{
	dwu_walker_start(walker, origin->task);
	skip_frames(walker, origin->skip_below);
	trace->stop = record(trace, walker);
	trace->user_regs = walker->user_regs;
	trace->user_regs_are_partial = walker->user_regs_are_partial;
	if (trace->stop != DWU_COMPLETE && dwu_param_scan())
		record_guesses(trace, walker);
	dwu_confirm(trace, walker, origin);
	copy_stacks(trace, walker);
}

static void walk_sleeper(struct dwu_trace *trace, struct dwu_walker *walker,
			 const struct dwu_origin *origin)
{
	unsigned long switches;

	trace->stop = dwu_may_read_stack(origin->task, &switches);
	if (trace->stop)
		return;
	dwu_arch_sleeping_frame(origin->task, &walker->walk.step.regs);
	walk(trace, walker, origin);
	if (dwu_has_run(origin->task, switches)) {
		trace->stop = DWU_STOP_RUNNING;
		trace->nr_frames = 0;
		trace->user_regs = 0;
	}
}

noinline void dwu_trace_take(struct dwu_trace *trace, struct dwu_walker *walker,
			     const struct dwu_origin *origin)
{
	trace->nr_frames = 0;
	trace->user_regs = 0;
	trace->of_current = origin->task == current;
	memset(trace->stacks, 0, sizeof(trace->stacks));
	if (origin->task != current) {
		walk_sleeper(trace, walker, origin);
	} else {
		if (origin->regs)
			dwu_arch_saved_frame(origin->regs, &walker->walk.step.regs);
		else if (origin->call)
			dwu_arch_calling_frame(walker, origin->call);
		else
			dwu_arch_this_frame(&walker->walk.step.regs);
		walk(trace, walker, origin);
	}
	dwu_count_walk(trace->stop);
}

void dwu_count_walk(enum dwu_stop stop)
{
	atomic_long_inc(&counts[stop]);
}

unsigned long dwu_trace_count(enum dwu_stop stop)
{
	return atomic_long_read(&counts[stop]);
}
