// SPDX-License-Identifier: GPL-2.0-only
/*
 * Single steps by ORC. Its format changes between releases, so we do not read
 * it: started from made-up registers, the kernel's unwinder takes one step.
 */

#include <linux/sched/task_stack.h>

#include "internal.h"

static void start_unwinder(struct dwu_walker *walker, const struct dwu_regs *regs, u64 sp)
{
	struct pt_regs *made_up = &walker->arch.regs;
	const u64 *value = regs->value;

	/* Besides sp and bp, ORC needs these only at an interrupted pc, where they are known. */
	made_up->ax = value[DWU_X86_RAX];
	made_up->dx = value[DWU_X86_RDX];
	made_up->di = value[DWU_X86_RDI];
	made_up->r10 = value[DWU_X86_R10];
	made_up->r13 = value[DWU_X86_R13];
	made_up->bp = dwu_reg_known(regs, DWU_X86_RBP) ? value[DWU_X86_RBP] : 0;
	made_up->sp = sp;
	made_up->ip = dwu_lookup_pc(regs->pc, regs->interrupted);
	made_up->cs = __KERNEL_CS;
	if (dwu_x86_has_unreadable_probes(walker->task))
		walker->arch.unwinder = (struct unwind_state){ .error = true };
	else
		__unwind_start(&walker->arch.unwinder, walker->task, made_up, (unsigned long *)sp);
}

void dwu_x86_kernel_step(struct dwu_walker *walker, const struct dwu_regs *regs)
{
	start_unwinder(walker, regs, regs->value[DWU_X86_RSP]);
}

#ifdef CONFIG_UNWINDER_ORC

/* How far below the user registers the outermost code may have pushed. */
#define END_SLACK 32

static enum dwu_stop take_call(struct dwu_step *step, const struct unwind_state *state)
{
	u64 pushed = state->sp - sizeof(u64) - step->regs.value[DWU_X86_RSP];

	step->caller = step->regs;
	/* A function that has pushed nothing cannot have changed a callee-saved register. */
	step->caller.known &= pushed ? BIT(DWU_X86_RBP) : step->abi->callee_saved;
	if (state->bp)
		dwu_reg_set(&step->caller, DWU_X86_RBP, state->bp);
	else if (pushed)
		step->caller.known = 0;
	dwu_reg_set(&step->caller, DWU_X86_RSP, state->sp);
	step->caller.pc = state->ip;
	step->caller.interrupted = false;
	step->cfa = state->sp;
	return DWU_GO_ON;
}

/* Entry code was itself interrupted before it saved anything, or after it restored all. */
static enum dwu_stop take_partial_regs(struct dwu_walker *walker, const struct unwind_state *state)
{
	struct dwu_step *step = &walker->walk.step;
	u64 entry_regs = (u64)state->regs, cs, flags;

	if (!dwu_walk_read(&walker->walk, entry_regs + offsetof(struct pt_regs, cs), &cs) ||
	    !dwu_walk_read(&walker->walk, entry_regs + offsetof(struct pt_regs, flags), &flags))
		return DWU_STOP_READ;
	/* For one instruction after error_entry has saved the rest, ORC does not know of it. */
	if (!dwu_x86_are_flags(flags))
		return dwu_walker_cross(walker, step->regs.value[DWU_X86_RSP], DWU_EXCEPTION);
	if (cs & SEGMENT_RPL_MASK) {
		walker->user_regs = entry_regs;
		walker->user_regs_are_partial = true;
		return DWU_COMPLETE;
	}
	step->caller = step->regs;
	/* Entry code uses the others for scratch, having pushed them. */
	step->caller.known &= step->abi->callee_saved;
	dwu_reg_set(&step->caller, DWU_X86_RSP, state->sp);
	step->caller.pc = state->ip;
	step->caller.interrupted = true;
	step->cfa = entry_regs + sizeof(struct pt_regs);
	walker->boundary = DWU_PARTIAL_EXCEPTION;
	walker->entry_regs = entry_regs;
	return DWU_GO_ON;
}

/* Around a system call the stack pointer is briefly the user's, and ORC just says "the end". */
static bool is_between_stacks(struct dwu_walker *walker)
{
	const struct unwind_state *state = &walker->arch.unwinder;

	start_unwinder(walker, &walker->walk.step.regs, (u64)task_pt_regs(walker->task));
	return state->stack_info.type == STACK_TYPE_UNKNOWN && !state->error;
}

/* Before 6.4, ORC also says "the end" for code that it just does not describe. */
static bool may_end_here(const struct dwu_walker *walker)
{
	u64 sp = walker->walk.step.regs.value[DWU_X86_RSP];

	if (walker->walk.stack == DWU_TASK_STACK)
		return sp + END_SLACK >= (u64)task_pt_regs(walker->task);
	return walker->walk.stack == DWU_X86_ENTRY_STACK;
}

enum dwu_stop dwu_x86_orc_step(struct dwu_walker *walker)
{
	struct unwind_state *state = &walker->arch.unwinder;
	struct dwu_step *step = &walker->walk.step;
	u64 sp = step->regs.value[DWU_X86_RSP];
	/* The unwinder calls a start in a guard page an error too, but goes on correctly. */
	bool overflowed = sp < walker->walk.stacks[walker->walk.stack].low;

	walker->method = DWU_BY_ORC;
	if (step->regs.interrupted && sp < TASK_SIZE_MAX)
		return is_between_stacks(walker) ? DWU_COMPLETE : DWU_STOP_OFF_STACK;
	dwu_x86_kernel_step(walker, &step->regs);
	if (state->error && (unwind_done(state) || !overflowed))
		return DWU_STOP_NO_METHOD;
	if (unwind_done(state))
		return may_end_here(walker) ? DWU_COMPLETE : DWU_STOP_NO_METHOD;
	if (!state->regs)
		return take_call(step, state);
	if (!state->full_regs)
		return take_partial_regs(walker, state);
	return dwu_walker_cross(walker, (u64)state->regs, DWU_EXCEPTION);
}

u64 dwu_x86_orc_cfa(struct dwu_walker *walker)
{
	struct unwind_state *state = &walker->arch.unwinder;

	dwu_x86_kernel_step(walker, &walker->walk.step.regs);
	return state->error || unwind_done(state) || state->regs ? 0 : state->sp;
}

#else /* !CONFIG_UNWINDER_ORC */

enum dwu_stop dwu_x86_orc_step(struct dwu_walker *walker)
{
	return DWU_STOP_NO_METHOD;
}

u64 dwu_x86_orc_cfa(struct dwu_walker *walker)
{
	return 0;
}

#endif /* CONFIG_UNWINDER_ORC */
