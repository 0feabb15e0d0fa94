// SPDX-License-Identifier: GPL-2.0-only
/* Crosses the places where x86_64 has no CFI, or wrong CFI. */

#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include "internal.h"
#include "objects/debug.h"

#define INT3		0xcc
#define JMP_RELATIVE	0xe9
#define LEAVE		0xc9
#define POP_RBP		0x5d
#define POPF		0x9d
#define PUSHF		0x9c
#define RET		0xc3

/* push %rbp; mov %rsp,%rbp */
#define FRAME_SETUP	0xe5894855
/* How much padding, for tracing and for checking calls, can come before that. */
#define LONGEST_PADDING	16

/* A retpoline's target, and a return thunk's call. */
#define MOST_THUNK_WORDS 2

/*
 * call_on_stack() switches stacks in inline assembly, of which the CFI knows
 * nothing. It leaves the old stack pointer in the new stack's top word.
 */
static void leave_borrowed_stack(struct dwu_walk *walk)
{
	u64 *sp = &walk->step.regs.value[DWU_X86_RSP], old;

	if ((walk->stack == DWU_IRQ_STACK || walk->stack == DWU_X86_DOUBLE_FAULT_STACK) &&
	    *sp + sizeof(u64) == walk->stacks[walk->stack].high && dwu_walk_read(walk, *sp, &old) &&
	    dwu_walk_reach(walk, old))
		*sp = old;
}

/* In "pushf; pop REG" or "push REG; popf". No other pushf or popf is in compiled code. */
static bool has_flags_pushed(u64 pc)
{
	int next = dwu_x86_code_byte(pc);

	if (next == 0x41)
		next = dwu_x86_code_byte(pc + 1);
	return next == POPF || (dwu_x86_code_byte(pc - 1) == PUSHF && (next & ~7) == 0x58);
}

/* Inline assembly pushes behind the compiler's back. ORC comes from the code, and is right. */
static void discount_hidden_pushes(struct dwu_walker *walker)
{
	struct dwu_regs *regs = &walker->walk.step.regs;
	const struct dwu_place *cfa = &walker->rule->cfa;
	u64 true_cfa;

	if (cfa->how != DWU_IS || cfa->base != DWU_X86_RSP)
		return;
	true_cfa = dwu_x86_orc_cfa(walker);
	if (true_cfa) {
		u64 pushed = true_cfa - cfa->offset - regs->value[DWU_X86_RSP];

		/* sync_core() pushes the most: a hardware exception frame. */
		if (pushed <= IRET_FRAME_SIZE)
			regs->value[DWU_X86_RSP] += pushed;
	} else if (!IS_ENABLED(CONFIG_UNWINDER_ORC) && has_flags_pushed(regs->pc)) {
		regs->value[DWU_X86_RSP] += sizeof(u64);
	}
}

void dwu_arch_mend_frame(struct dwu_walker *walker)
{
	/* ORC describes both cases itself, so a frame without CFI stays as it is. */
	if (!walker->rule)
		return;
	leave_borrowed_stack(&walker->walk);
	if (walker->frame.interrupted)
		discount_hidden_pushes(walker);
}

/* After a wild call, or in a function that has pushed nothing. */
static enum dwu_stop step_from_leaf(struct dwu_walker *walker)
{
	struct dwu_step *step = &walker->walk.step;
	enum dwu_stop stop = dwu_apply(step, step->abi->leaf);

	walker->method = DWU_BY_LEAF;
	if (!stop && !dwu_arch_follows_call(walker, dwu_arch_return_address(walker, &step->caller)))
		return DWU_STOP_NOT_CODE;
	return stop;
}

static bool is_in_thunk(struct dwu_walker *walker, u64 pc)
{
	const char *name = walker->symbol;

	return dwu_symbol_at(walker, pc) &&
	       (strstarts(name, "__x86_indirect_") || strstr(name, "return_thunk") ||
		strstr(name, "safe_ret"));
}

/*
 * The thunks against speculation call themselves and overwrite the return
 * address, and ORC does not describe that. Their own words are no callers.
 */
static enum dwu_stop step_from_thunk(struct dwu_walker *walker)
{
	u64 *sp = &walker->walk.step.regs.value[DWU_X86_RSP], bottom = *sp;
	enum dwu_stop stop;

	do {
		stop = step_from_leaf(walker);
		if (!stop && is_in_thunk(walker, walker->walk.step.caller.pc - 1))
			stop = DWU_STOP_NO_METHOD;
		*sp += sizeof(u64);
	} while (stop && *sp - bottom <= MOST_THUNK_WORDS * sizeof(u64));
	*sp = bottom;
	return stop;
}

/* Return how far @pc is before the frame set-up at its function's start, -1 if inside it, or -2. */
static int distance_to_frame_setup(struct dwu_walker *walker, u64 pc)
{
	u64 start = dwu_symbol_at(walker, pc), at;
	u32 code;

	for (at = pc - 1; start && at <= start + LONGEST_PADDING; at++)
		if (!get_kernel_nofault(code, (const u32 *)at) && code == FRAME_SETUP)
			return at - pc;
	return -2;
}

/* Whether the word on top of the stack is the return address of a call to assembly code. */
static bool is_in_assembly_leaf(struct dwu_walker *walker)
{
	const struct dwu_regs *regs = &walker->walk.step.regs;
	const struct dwu_range *range = dwu_range_find(regs->pc);
	u64 top, target;

	if (!range || !range->debug->table ||
	    !dwu_walk_read(&walker->walk, regs->value[DWU_X86_RSP], &top) ||
	    !dwu_rule_find(top - 1))
		return false;
	target = dwu_x86_call_target(top);
	return target && dwu_range_find(target) && !dwu_rule_find(target);
}

/* An interrupted function may not own rbp: before its set-up, after it is undone, or never. */
static bool step_without_record(struct dwu_walker *walker)
{
	struct dwu_regs *regs = &walker->walk.step.regs;
	int next = dwu_x86_code_byte(regs->pc), last = dwu_x86_code_byte(regs->pc - 1);
	int distance = distance_to_frame_setup(walker, regs->pc);

	if (distance == -1) {
		/* It has pushed rbp, and is about to point it there. */
		dwu_reg_set(regs, DWU_X86_RBP, regs->value[DWU_X86_RSP]);
		return false;
	}
	return (distance >= 0 || next == RET ||
		(next == JMP_RELATIVE && (last == LEAVE || last == POP_RBP)) ||
		is_in_assembly_leaf(walker)) && !step_from_leaf(walker);
}

/* The code that an optimized kprobe jumps to saves registers like an exception, but has no ORC. */
static bool is_in_probe_detour(struct dwu_walker *walker)
{
	const struct dwu_walk *walk = &walker->walk;
	u64 sp = walk->step.regs.value[DWU_X86_RSP], cs, saved_sp;

	return !walk->step.regs.interrupted &&
	       dwu_walk_read(walk, sp + offsetof(struct pt_regs, cs), &cs) && cs == __KERNEL_CS &&
	       dwu_walk_read(walk, sp + offsetof(struct pt_regs, sp), &saved_sp) &&
	       saved_sp == sp + sizeof(struct pt_regs) && !dwu_symbol_at(walker, walker->frame.pc);
}

static enum dwu_stop step_by_frame_pointer(struct dwu_walker *walker)
{
	struct dwu_step *step = &walker->walk.step;
	enum dwu_stop stop;
	u64 bp;

	if (step->regs.interrupted && step_without_record(walker))
		return DWU_GO_ON;
	walker->method = DWU_BY_FRAME_POINTER;
	if (is_in_probe_detour(walker)) {
		stop = dwu_walker_cross(walker, step->regs.value[DWU_X86_RSP], DWU_EXCEPTION);
		step->caller.pc -= DWU_ARCH_TRAP_SKID;
		return stop;
	}
	if (!dwu_reg_known(&step->regs, DWU_X86_RBP))
		return DWU_STOP_REGISTER;
	/* Entry code points rbp one byte into the registers that it has saved. */
	bp = step->regs.value[DWU_X86_RBP];
	if (IS_ENABLED(CONFIG_FRAME_POINTER) && (bp & 1))
		return dwu_walker_cross(walker, bp - 1, DWU_EXCEPTION);
	return dwu_apply_frame_record(step);
}

/* A breakpoint leaves the pc after itself, but the instruction that it replaced has not run. */
static void undo_breakpoint(struct dwu_walker *walker)
{
	struct dwu_regs *caller = &walker->walk.step.caller;

	if (dwu_x86_code_byte(caller->pc - DWU_ARCH_TRAP_SKID) == INT3 &&
	    dwu_symbol_at(walker, walker->frame.pc) && !strcmp(walker->symbol, "asm_exc_int3"))
		caller->pc -= DWU_ARCH_TRAP_SKID;
}

enum dwu_stop dwu_arch_step(struct dwu_walker *walker)
{
	const struct dwu_regs *regs = &walker->walk.step.regs;
	u64 top = (u64)task_pt_regs(walker->task);
	enum dwu_stop stop;

	/* Every task's outermost code stands on its user registers, a kernel thread's too. */
	if (regs->value[DWU_X86_RSP] == top && !walker->rule) {
		walker->method = IS_ENABLED(CONFIG_UNWINDER_ORC) ? DWU_BY_ORC :
								   DWU_BY_FRAME_POINTER;
		dwu_walker_cross(walker, top, DWU_EXCEPTION);
		return DWU_COMPLETE;
	}
	if (regs->interrupted && !dwu_arch_may_be_code(walker, regs->pc))
		return step_from_leaf(walker);
	if (regs->interrupted && is_in_thunk(walker, regs->pc))
		return step_from_thunk(walker);

	stop = dwu_x86_orc_step(walker);
	/* With ORC, rbp is an ordinary register in all but generated code. */
	if (stop == DWU_STOP_NO_METHOD &&
	    (IS_ENABLED(CONFIG_FRAME_POINTER) || !dwu_range_find(regs->pc)))
		stop = step_by_frame_pointer(walker);
	if (!stop && walker->boundary)
		undo_breakpoint(walker);
	return stop;
}
