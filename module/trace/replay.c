// SPDX-License-Identifier: GPL-2.0-only
/* Shortcuts across the kernel's stacks and entry code. */

#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>

#include "trace/replay.h"
#include "trace/stacks.h"

#define MEMO (&dwu_kernel_memo)

/* Move to @sp: further up this stack, or outwards to the interrupt stack or the task's. */
static __always_inline void move_to(struct dwu_footing *at, struct task_struct *task, u64 sp)
{
	u64 task_top = (u64)READ_ONCE(task->stack) + THREAD_SIZE, irq_top;
	bool further_up = sp >= at->sp && sp <= at->high;

	at->sp = sp;
	if (further_up)
		return;
	if (at->high != task_top && task_top - sp <= THREAD_SIZE && task_top != THREAD_SIZE) {
		at->high = task_top;
		return;
	}
	irq_top = task == current ? dwu_irq_stack_top() : 0;
	at->high = at->high != task_top && at->high != irq_top && irq_top - sp <= IRQ_STACK_SIZE ?
		   irq_top : 0;
}

/* Take a call whose frame is on another stack than the one that it ran on. */
static bool take_call_outwards(struct dwu_replay *replay, u16 bits)
{
	struct dwu_footing outer = replay->at;

	if (DWU_ARCH_FOLLOWS_RECORDS)
		move_to(&outer, replay->task, outer.fp);
	else if (outer.high && outer.sp + sizeof(u64) == outer.high)
		move_to(&outer, replay->task, dwu_stack_word(outer.sp));
	if (!dwu_take_call(MEMO, &outer, bits))
		return false;
	replay->at = outer;
	return true;
}

static __always_inline bool take_entry(struct dwu_replay *replay, u16 bits)
{
	struct dwu_footing *at = &replay->at;
	const struct pt_regs *saved = dwu_arch_entry_regs(at->sp, at->fp);

	if (saved == task_pt_regs(replay->task)) {
		replay->ended = true;
		return true;
	}
	if ((bits & DWU_KIND) == DWU_KIND_END || (u64)saved < at->sp || (u64)saved >= at->high ||
	    (u64)(saved + 1) > at->high || dwu_arch_saved_in_user_mode(saved))
		return false;
	replay->saved = saved;
	at->sp = (u64)(saved + 1);
	at->pc = dwu_stack_word((u64)&saved->DWU_ARCH_SAVED_PC);
	at->fp = dwu_stack_word((u64)&saved->DWU_ARCH_SAVED_FP);
	move_to(at, replay->task, dwu_stack_word((u64)&saved->sp));
	return true;
}

static __always_inline bool take_any(struct dwu_replay *replay, u16 bits)
{
	switch (bits & DWU_KIND) {
	case DWU_KIND_CALL:
		if (!dwu_take_call(MEMO, &replay->at, bits) && !take_call_outwards(replay, bits))
			return false;
		break;
#ifdef DWU_ARCH_SAVED_LINK
	case DWU_KIND_LEAF:
		replay->at.pc = dwu_stack_word((u64)&replay->saved->DWU_ARCH_SAVED_LINK);
		break;
#endif
	default:
		return take_entry(replay, bits);
	}
	replay->saved = NULL;
	return true;
}

unsigned long *dwu_replay(struct dwu_replay *replay, unsigned long *next, unsigned long *end)
{
	struct dwu_footing *at = &replay->at;

	if (!at->high)
		move_to(at, replay->task, at->sp);
	while (!replay->ended) {
		u64 address = at->pc;
		int bits;

		if (!replay->saved) {
			next = dwu_take_calls(MEMO, at, next, end);
			address = at->pc | DWU_ARCH_SIGNATURE_BITS;
		}
		if (next == end)
			break;
		bits = dwu_memo_find(MEMO, address, replay->saved);
		if (bits == DWU_NO_SHORTCUT || !take_any(replay, bits))
			break;
		*next++ = address;
	}
	return next;
}

/* The walker has crossed from entry code, whose registers were @sp and @fp, or has ended there. */
static int shortcut_at_entry(const struct dwu_walker *walker, enum dwu_stop stop, u64 sp, u64 fp)
{
	const struct pt_regs *saved = dwu_arch_entry_regs(sp, fp);

	if (stop == DWU_COMPLETE)
		return saved == task_pt_regs(walker->task) ? DWU_KIND_END : DWU_NO_SHORTCUT;
	if (walker->frame.boundary != DWU_PARTIAL_EXCEPTION &&
	    walker->frame.entry_regs == (u64)saved &&
	    walker->frame.pc == dwu_stack_word((u64)&saved->DWU_ARCH_SAVED_PC))
		return DWU_KIND_ENTRY;
	return DWU_NO_SHORTCUT;
}

enum dwu_stop dwu_replay_learn(struct dwu_walker *walker)
{
	const struct dwu_abi *abi = &dwu_native_abi;
	const struct dwu_walk *walk = &walker->walk;
	const struct dwu_regs *regs = &walk->step.regs;
	u64 pc = regs->pc, sp = regs->value[abi->sp], fp = regs->value[abi->fp];
	/* Otherwise the stack pointer was mended, or has overflowed. */
	bool sp_is_plain = DWU_ARCH_FOLLOWS_RECORDS || sp == walk->stacks[walk->stack].low;
	const struct dwu_rule *rule = walker->rule;
	bool interrupted = regs->interrupted;
	enum dwu_stop stop = dwu_walker_next(walker);
	int bits = DWU_NO_SHORTCUT;

	if (stop > DWU_COMPLETE)
		return stop;
	if (stop == DWU_COMPLETE || walker->frame.boundary) {
		if (!interrupted)
			bits = shortcut_at_entry(walker, stop, sp, fp);
	} else if (walker->method == DWU_BY_CFI) {
		if (sp_is_plain)
			bits = dwu_shortcut_of(abi, rule, fp, walk->step.cfa, interrupted);
	} else if (walker->method == DWU_BY_ORC) {
		/* Assembly that has pushed nothing, such as a copy that takes a page fault. */
		if (sp_is_plain && walk->step.cfa == sp + sizeof(u64))
			bits = dwu_shortcut_of(abi, abi->leaf, fp, walk->step.cfa, interrupted);
	} else if (walker->method == DWU_BY_FRAME_POINTER && !interrupted &&
		   walk->step.cfa == fp + DWU_RECORD_SIZE) {
		bits = dwu_shortcut_of(abi, abi->frame_record, fp, walk->step.cfa, false);
	}
	if (bits != DWU_NO_SHORTCUT)
		dwu_remember(pc, bits | (interrupted ? DWU_INTERRUPTED : 0));
	return stop;
}
