// SPDX-License-Identifier: GPL-2.0-only
/* One step of a kernel walk. This runs while the kernel is crashing. */

#include <linux/ptrace.h>

#include "objects/ranges.h"
#include "trace/arch.h"
#include "trace/rewritten.h"
#include "trace/stacks.h"

static __always_inline bool is_in(const struct dwu_range *range, u64 address)
{
	return range && address >= range->start && address < range->end;
}

/* Most frames are in the same range as the one before, or else in the one before that. */
static __always_inline const struct dwu_range *range_of(struct dwu_walker *walker, u64 address)
{
	const struct dwu_range *earlier = walker->earlier_range;

	if (!is_in(walker->range, address)) {
		walker->earlier_range = walker->range;
		walker->range = is_in(earlier, address) ? earlier : dwu_range_find(address);
	}
	return walker->range;
}

static const struct dwu_rule *rule_of(struct dwu_walker *walker, const struct dwu_regs *regs)
{
	u64 address = dwu_lookup_pc(regs->pc, regs->interrupted);

	return dwu_range_rule(range_of(walker, address), address);
}

static void arrive(struct dwu_walker *walker, const struct dwu_rule *rule)
{
	const struct dwu_regs *regs = &walker->walk.step.regs;

	walker->frame = (struct dwu_frame){
		.pc = regs->pc,
		.entry_regs = walker->entry_regs,
		.boundary = walker->boundary,
		/* Saved registers lie on the stack of the entry code that saved them. */
		.stack = walker->boundary ? walker->frame.stack : walker->walk.stack,
		.interrupted = regs->interrupted,
		.guess = walker->frame.guess,
	};
	walker->boundary = DWU_NO_BOUNDARY;
	walker->entry_regs = 0;
	walker->rule = rule;
	dwu_arch_mend_frame(walker);
}

void dwu_walker_start(struct dwu_walker *walker, struct task_struct *task)
{
	struct dwu_regs *regs = &walker->walk.step.regs;

	walker->task = task;
	walker->traced = dwu_may_be_rewritten(task);
	walker->range = NULL;
	walker->earlier_range = dwu_range_find((u64)sprint_symbol);
	walker->boundary = DWU_NO_BOUNDARY;
	walker->entry_regs = 0;
	walker->user_regs = 0;
	walker->user_regs_are_partial = false;
	walker->frame.guess = false;
	dwu_stacks_of(task, walker->walk.stacks);
	dwu_walk_start(&walker->walk, &dwu_native_abi);
	if (!regs->interrupted)
		regs->pc = dwu_arch_return_address(walker, regs);
	arrive(walker, rule_of(walker, regs));
}

/* Move to the caller that a step has found, if it is credible. */
static enum dwu_stop accept(struct dwu_walker *walker)
{
	struct dwu_regs *caller = &walker->walk.step.caller;
	const struct dwu_rule *rule;

	if (!walker->boundary)
		caller->pc = dwu_arch_return_address(walker, caller);
	rule = rule_of(walker, caller);
	/* Saved registers may hold any pc: that is how a wild call shows. */
	if (!walker->range && !walker->boundary && !dwu_arch_may_be_code(walker, caller->pc - 1))
		return DWU_STOP_NOT_CODE;
	if (!dwu_walk_advance(&walker->walk))
		return DWU_STOP_OFF_STACK;
	arrive(walker, rule);
	return DWU_GO_ON;
}

static noinline enum dwu_stop step_the_long_way(struct dwu_walker *walker)
{
	enum dwu_stop by_cfi = DWU_GO_ON, stop;

	if (walker->rule) {
		walker->method = DWU_BY_CFI;
		by_cfi = dwu_apply(&walker->walk.step, walker->rule) ?: accept(walker);
		if (!by_cfi)
			return DWU_GO_ON;
	}
	/* Even where CFI says that the stack ends, the kernel's method has the last word. */
	stop = dwu_arch_step(walker) ?: accept(walker);
	walker->boundary = DWU_NO_BOUNDARY;
	walker->entry_regs = 0;
	if (stop > DWU_COMPLETE && !dwu_walk_is_on_stack(&walker->walk))
		return DWU_STOP_WILD_SP;
	if (stop > DWU_COMPLETE && by_cfi > DWU_COMPLETE) {
		walker->method = DWU_BY_CFI;
		return by_cfi;
	}
	return stop;
}

static noinline enum dwu_stop mend(struct dwu_walker *walker)
{
	dwu_arch_mend_frame(walker);
	return DWU_GO_ON;
}

static __always_inline enum dwu_stop step_plainly(struct dwu_walker *walker, u64 cfa, u64 pc,
						  const struct dwu_range *range)
{
	const struct dwu_rule *rule = walker->rule;
	struct dwu_walk *walk = &walker->walk;
	struct dwu_stack *stack = &walk->stacks[walk->stack];

	walker->frame.stack = walk->stack;
	walker->frame.pc = pc;
	walker->frame.entry_regs = 0;
	walker->frame.boundary = DWU_NO_BOUNDARY;
	walker->method = DWU_BY_CFI;
	walker->rule = dwu_range_rule(range, pc - 1);
	stack->low = cfa;
	dwu_walk_plain_step(&walk->step, rule, cfa, pc);
	/* At a call, only a frame at the very top of a stack can need it. */
	if (unlikely(stack->high - cfa == sizeof(u64)))
		return mend(walker);
	return DWU_GO_ON;
}

static noinline enum dwu_stop step_to_other_code(struct dwu_walker *walker, u64 cfa, u64 pc)
{
	const struct dwu_range *range = range_of(walker, pc - 1);

	return range ? step_plainly(walker, cfa, pc, range) : step_the_long_way(walker);
}

/* The usual step is from a call in C to known code, with no tracer about. */
enum dwu_stop dwu_walker_next(struct dwu_walker *walker)
{
	const struct dwu_range *range = walker->range;
	const struct dwu_rule *rule = walker->rule;
	u64 cfa, pc;

	if (unlikely(!rule || walker->traced || !dwu_walk_plain_cfa(&walker->walk, rule, &cfa)))
		return step_the_long_way(walker);
	pc = dwu_arch_strip(dwu_walk_plain_return(rule, cfa));
	if (unlikely(!is_in(range, pc - 1)))
		return step_to_other_code(walker, cfa, pc);
	return step_plainly(walker, cfa, pc, range);
}

enum dwu_stop dwu_walker_cross(struct dwu_walker *walker, u64 entry_regs,
			       enum dwu_boundary boundary)
{
	struct dwu_step *step = &walker->walk.step;
	struct pt_regs *saved = &walker->arch.regs;

	if (!dwu_walk_copy(&walker->walk, entry_regs, saved, sizeof(*saved)))
		return DWU_STOP_READ;
	if (!dwu_arch_is_credible(saved))
		return DWU_STOP_BAD_REGS;
	if (user_mode(saved)) {
		walker->user_regs = entry_regs;
		return DWU_COMPLETE;
	}
	dwu_arch_saved_frame(saved, &step->caller);
	step->cfa = entry_regs + sizeof(*saved);
	walker->boundary = boundary;
	walker->entry_regs = entry_regs;
	return DWU_GO_ON;
}

/* Take the word at @slot for the return address of a frame record. */
static bool resume_at(struct dwu_walker *walker, u64 slot)
{
	struct dwu_step *step = &walker->walk.step;

	step->regs.interrupted = false;
	dwu_reg_set(&step->regs, step->abi->fp, slot - sizeof(u64));
	if (dwu_apply_frame_record(step))
		return false;
	step->caller.pc = dwu_arch_return_address(walker, &step->caller);
	return step->caller.pc != walker->frame.pc &&
	       dwu_arch_follows_call(walker, step->caller.pc) && !accept(walker);
}

static bool scan_stack(struct dwu_walker *walker, const struct dwu_stack *stack)
{
	u64 slot;

	for (slot = stack->low; slot < stack->high; slot += sizeof(u64))
		if (resume_at(walker, slot))
			return true;
	return false;
}

bool dwu_walker_scan(struct dwu_walker *walker)
{
	struct dwu_walk *walk = &walker->walk;

	walker->frame.guess = true;
	return scan_stack(walker, &walk->stacks[walk->stack]) ||
	       (walk->stack != DWU_TASK_STACK && scan_stack(walker, &walk->stacks[DWU_TASK_STACK]));
}

u64 dwu_symbol_at(struct dwu_walker *walker, u64 address)
{
	char *offset;
	u64 distance;

	/* NAME+0xOFFSET/0xSIZE [MODULE], or a bare number. */
	sprint_symbol(walker->symbol, address);
	offset = strchr(walker->symbol, '+');
	if (!offset)
		return 0;
	*offset++ = '\0';
	*strchrnul(offset, '/') = '\0';
	return kstrtou64(offset, 16, &distance) ? 0 : address - distance;
}
