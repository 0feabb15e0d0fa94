/* SPDX-License-Identifier: GPL-2.0-only */
/* A finished kernel walk. It holds no pointers, so it can be copied and kept. */
#ifndef DWU_TRACE_H
#define DWU_TRACE_H

#include "trace/walker.h"

struct ftrace_regs;

/* A whole stack of the smallest frames, and the handlers of its overflow. */
#define DWU_MAX_FRAMES		(THREAD_SIZE / DWU_ARCH_SMALLEST_FRAME + 128)
/* How many frames, from the innermost, keep their registers. */
#define DWU_MAX_STATES		96
#define DWU_MAX_STACK_BYTES	(THREAD_SIZE + IRQ_STACK_SIZE / 2)

/**
 * struct dwu_origin - where a trace starts
 * @task: the task; the trace is of its sleep if it is not the current one
 * @regs: if set, saved registers of the current task to start from
 * @call: else if set, the call of a hooked function, whose caller comes first
 * @skip_below: if set, leave out the frames below this stack address
 *
 * With none of these, the trace starts in dwu_trace_take().
 */
struct dwu_origin {
	struct task_struct *task;
	struct pt_regs *regs;
	struct ftrace_regs *call;
	u64 skip_below;
};

/* @cfa is 0 if the frame was not unwound by CFI. */
struct dwu_frame_state {
	struct dwu_regs regs;
	u64 cfa;
};

/* The part of a stack that was in use. It is kept at @offset in the trace's bytes. */
struct dwu_stack_copy {
	u64 low;
	u32 size;
	u32 offset;
};

/**
 * struct dwu_trace - the frames of one task at one moment
 * @stop: DWU_COMPLETE, or why the frames that are no guesses end where they do
 * @nr_frames: how many there are; guesses come last
 * @of_current: the task was the one that took the trace
 * @user_regs: the address of the struct pt_regs with which it left user space, or 0
 * @user_regs_are_partial: only the part that the hardware saves is there
 * @frames: from the innermost
 * @states: the registers of the first of them
 * @stacks: by the architecture's numbers
 * @stack_bytes: their contents
 */
struct dwu_trace {
	enum dwu_stop stop;
	unsigned int nr_frames;
	bool of_current;
	u64 user_regs;
	bool user_regs_are_partial;
	struct dwu_frame frames[DWU_MAX_FRAMES];
	struct dwu_frame_state states[DWU_MAX_STATES];
	struct dwu_stack_copy stacks[DWU_MAX_STACKS];
	u64 stack_bytes[DWU_MAX_STACK_BYTES / sizeof(u64)];
};

/**
 * dwu_trace_take() - walk a kernel stack, and check it against the kernel's own method
 * @trace: the result
 * @walker: scratch space
 * @origin: where to start
 *
 * Context: any, with preemption off and RCU watching. Takes no lock and does not allocate.
 */
void dwu_trace_take(struct dwu_trace *trace, struct dwu_walker *walker,
		    const struct dwu_origin *origin);

/* Return the trace's copy of @size bytes of stack at @address, or NULL. */
const void *dwu_trace_bytes(const struct dwu_trace *trace, u64 address, size_t size);

/* How many walks have ended so. */
void dwu_count_walk(enum dwu_stop stop);
unsigned long dwu_trace_count(enum dwu_stop stop);

#endif /* DWU_TRACE_H */
