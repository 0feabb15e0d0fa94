// SPDX-License-Identifier: GPL-2.0-only
/* Traces as plain addresses, for other modules: by shortcuts, and by the walker between them. */

#include <dwunwind/stacktrace.h>
#include <linux/export.h>
#include <linux/percpu.h>
#include <linux/ptrace.h>

#include "trace/arch.h"
#include "trace/save.h"
#include "trace/replay.h"
#include "trace/sleep.h"

/* A task, a softirq, an interrupt and an NMI can each be in the middle of a walk. */
struct walkers {
	struct dwu_walker nested[4];
};

static struct walkers __percpu *walkers;
static DEFINE_PER_CPU(unsigned int, depth);

int dwu_save_init(void)
{
	walkers = alloc_percpu(struct walkers);
	return walkers ? 0 : -ENOMEM;
}

void dwu_save_exit(void)
{
	free_percpu(walkers);
}

/* Return whether @replay stands at a frame. */
static bool start_walker(struct dwu_walker *walker, const struct dwu_replay *replay)
{
	struct dwu_regs *regs = &walker->walk.step.regs;
	u64 *words = (u64 *)&walker->arch.regs;
	unsigned int i;

	if (replay->saved) {
		for (i = 0; i < sizeof(*replay->saved) / sizeof(*words); i++)
			words[i] = dwu_stack_word((u64)replay->saved + i * sizeof(*words));
		dwu_arch_saved_frame(&walker->arch.regs, regs);
	} else {
		regs->pc = replay->at.pc;
		regs->interrupted = false;
		regs->known = DWU_ARCH_FOLLOWS_RECORDS ? 0 : BIT(dwu_native_abi.sp);
		regs->value[dwu_native_abi.sp] = replay->at.sp;
		dwu_reg_set(regs, dwu_native_abi.fp, replay->at.fp);
	}
	dwu_walker_start(walker, replay->task);
	return replay->saved || walker->rule || dwu_arch_may_be_code(walker, regs->pc - 1);
}

static void leave_walker(const struct dwu_walker *walker, struct dwu_replay *replay)
{
	const struct dwu_stack *stack = &walker->walk.stacks[walker->walk.stack];
	const struct dwu_regs *regs = &walker->walk.step.regs;

	replay->at.pc = regs->pc;
	replay->at.sp = stack->low;
	replay->at.fp = dwu_reg_known(regs, dwu_native_abi.fp) ? regs->value[dwu_native_abi.fp] : 0;
	replay->at.high = stack->high;
	replay->saved = NULL;
}

static bool has_shortcut(const struct dwu_frame *frame)
{
	return !frame->interrupted &&
	       dwu_memo_find(&dwu_kernel_memo, frame->pc, false) != DWU_NO_SHORTCUT;
}

/* Store at least one address, and go on until there is a shortcut again. */
static unsigned long *walk(struct dwu_walker *walker, struct dwu_replay *replay,
			   unsigned long *next, unsigned long *end)
{
	const struct dwu_frame *frame = &walker->frame;
	enum dwu_stop stop = start_walker(walker, replay) ? DWU_GO_ON : DWU_STOP_NOT_CODE;

	while (!stop) {
		*next++ = frame->pc;
		stop = dwu_replay_learn(walker);
		if (stop)
			break;
		leave_walker(walker, replay);
		if (frame->interrupted && frame->boundary != DWU_PARTIAL_EXCEPTION)
			replay->saved = (const struct pt_regs *)frame->entry_regs;
		if (next == end || has_shortcut(frame))
			break;
	}
	replay->ended = stop;
	if (stop > DWU_COMPLETE)
		dwu_count_walk(stop);
	return next;
}

static noinline unsigned long *walk_guarded(struct dwu_replay *replay, unsigned long *next,
					    unsigned long *end)
{
	unsigned int level;

	rcu_read_lock_sched_notrace();
	level = this_cpu_inc_return(depth) - 1;
	if (level < ARRAY_SIZE(walkers->nested) && rcu_is_watching())
		next = walk(&this_cpu_ptr(walkers)->nested[level], replay, next, end);
	else
		replay->ended = true;
	this_cpu_dec(depth);
	rcu_read_unlock_sched_notrace();
	return next;
}

static __always_inline unsigned int fill(struct dwu_replay *replay, unsigned long *store,
					 unsigned int size)
{
	unsigned long *next = store, *end = store + size;

	for (;;) {
		next = dwu_replay(replay, next, end);
		if (next == end || replay->ended)
			return next - store;
		next = walk_guarded(replay, next, end);
	}
}

/* Skipped frames pass through @store, so that the loop over frames has no case for them. */
static noinline void skip(struct dwu_replay *replay, unsigned long *store, unsigned int size,
			  unsigned int skipnr)
{
	while (skipnr && size && !replay->ended)
		skipnr -= fill(replay, store, min(size, skipnr));
}

static __always_inline unsigned int save(struct dwu_replay *replay, unsigned long *store,
					 unsigned int size, unsigned int skipnr)
{
	if (skipnr)
		skip(replay, store, size, skipnr);
	return fill(replay, store, size);
}

/* Asking for the frame's address gives the function a frame record, which names its caller. */
static __always_inline unsigned int save_caller(unsigned long *store, unsigned int size,
						unsigned int skipnr)
{
	const u64 *record = __builtin_frame_address(0);
	struct dwu_replay replay = {
		.at.fp = record[0],
		.at.pc = record[1],
		.at.sp = (u64)__builtin_dwarf_cfa(),
		.task = current,
	};

	return save(&replay, store, size, skipnr);
}

noinline unsigned int dwu_stack_trace_save(unsigned long *store, unsigned int size,
					   unsigned int skipnr)
{
	return save_caller(store, size, skipnr);
}
EXPORT_SYMBOL_GPL(dwu_stack_trace_save);

unsigned int dwu_stack_trace_save_regs(struct pt_regs *regs, unsigned long *store,
				       unsigned int size, unsigned int skipnr)
{
	struct dwu_replay replay = {
		.at.pc = regs->DWU_ARCH_SAVED_PC,
		.at.sp = regs->sp,
		.at.fp = regs->DWU_ARCH_SAVED_FP,
		.saved = regs,
		.task = current,
		.ended = user_mode(regs),
	};

	return save(&replay, store, size, skipnr);
}
EXPORT_SYMBOL_GPL(dwu_stack_trace_save_regs);

static noinline unsigned int save_sleeper(struct task_struct *task, unsigned long *store,
					  unsigned int size, unsigned int skipnr)
{
	struct dwu_replay replay = { .task = task };
	unsigned int count = 0;
	unsigned long switches;
	struct dwu_regs regs;

	rcu_read_lock_sched_notrace();
	if (!dwu_may_read_stack(task, &switches)) {
		dwu_arch_sleeping_frame(task, &regs);
		replay.at.pc = regs.pc;
		replay.at.sp = regs.value[dwu_native_abi.sp];
		replay.at.fp = regs.value[dwu_native_abi.fp];
		/* A new task has one frame, at the very start of a function. */
		if (!regs.interrupted)
			count = save(&replay, store, size, skipnr);
		else if (size && !skipnr)
			store[count++] = regs.pc;
		if (dwu_has_run(task, switches))
			count = 0;
	}
	rcu_read_unlock_sched_notrace();
	return count;
}

noinline unsigned int dwu_stack_trace_save_tsk(struct task_struct *task, unsigned long *store,
					       unsigned int size, unsigned int skipnr)
{
	if (task == current)
		return save_caller(store, size, skipnr);
	return save_sleeper(task, store, size, skipnr);
}
EXPORT_SYMBOL_GPL(dwu_stack_trace_save_tsk);
