// SPDX-License-Identifier: GPL-2.0-only
/* Steps through user frames: by a signal's saved registers, CFI, the code, or frame pointers. */

#include "program/walk.h"

/* How often a caller may lie below its callee. Each is a change of stack. */
#define MAX_DESCENTS 16

static bool read_memory(const struct dwu_memory *memory, u64 address, u64 *value)
{
	struct dwu_space *space =
		container_of(memory, const struct dwu_user_walker, step.memory)->space;

	return space->read_stack(space, address & space->address_mask, value);
}

/* A handler returns to a restorer's start, but a thread can be caught further on in one. */
static bool is_restorer(const struct dwu_user_abi *abi, const struct dwu_window *code,
			bool interrupted, bool in_syscall)
{
	const struct dwu_restorer *restorer;

	for (restorer = abi->restorers; restorer->size; restorer++) {
		const u8 offsets[] = { 0, restorer->syscall, restorer->size };
		unsigned int i;

		for (i = 0; i <= interrupted + in_syscall; i++)
			if (!memcmp(dwu_window_middle(code) - offsets[i], restorer->code,
				    restorer->size))
				return true;
	}
	return false;
}

static bool follows_call(const struct dwu_user_abi *abi, const struct dwu_window *code)
{
	unsigned int size;

	for (size = abi->shortest_call; size <= abi->longest_call; size++) {
		struct dwu_instruction instruction = {};

		abi->decode(dwu_window_middle(code) - size, &instruction);
		if (instruction.flow == DWU_FLOW_CALL && instruction.size == size)
			return true;
	}
	return false;
}

/* Find out what @regs stand in. An interrupted frame is a fact, even at a bad address. */
static enum dwu_stop identify(struct dwu_user_walker *walker, const struct dwu_regs *regs,
			      bool in_syscall, struct dwu_user_frame *frame)
{
	struct dwu_space *space = walker->space;
	struct dwu_window code;
	bool has_code = space->read_code(space, regs->pc, &code);
	enum dwu_stop stop;

	*frame = (struct dwu_user_frame){ .pc = regs->pc, .method = DWU_USER_BY_SIGNAL };
	if (has_code && is_restorer(walker->abi, &code, regs->interrupted, in_syscall))
		return DWU_GO_ON;
	if (space->trouble)
		return space->trouble;
	stop = space->locate(space, dwu_lookup_pc(regs->pc, regs->interrupted), &frame->location);
	frame->method = DWU_USER_BY_NOTHING;
	if (stop == DWU_STOP_NOT_CODE && regs->interrupted) {
		frame->method = DWU_USER_BY_LEAF;
		return DWU_GO_ON;
	}
	if (stop)
		return stop;
	if (frame->location.site && frame->location.site->cfi)
		frame->method = frame->location.site->rule.signal_frame ? DWU_USER_BY_SIGNAL :
									  DWU_USER_BY_CFI;
	if (regs->interrupted || frame->method == DWU_USER_BY_SIGNAL)
		return DWU_GO_ON;
	return has_code && follows_call(walker->abi, &code) ? DWU_GO_ON : DWU_STOP_NO_CALL;
}

/* Frames rise, except where CFI or a signal leads to another stack. */
static bool makes_progress(struct dwu_user_walker *walker, bool may_descend)
{
	const struct dwu_step *step = &walker->step;
	u8 sp = step->abi->sp;
	u64 floor = dwu_reg_known(&step->regs, sp) ? step->regs.value[sp] :
						     step->regs.value[step->abi->fp];

	if (step->cfa > floor || (step->cfa == floor && step->regs.interrupted &&
				  !step->caller.interrupted))
		return true;
	return may_descend && step->cfa != floor && ++walker->descents <= MAX_DESCENTS;
}

/* Move to the caller that a step has found, and describe it in @caller, if it is credible. */
static enum dwu_stop accept(struct dwu_user_walker *walker, bool may_descend,
			    struct dwu_user_frame *caller)
{
	struct dwu_step *step = &walker->step;
	enum dwu_stop stop;

	if (!step->caller.interrupted)
		step->caller.pc &= walker->space->address_mask;
	stop = identify(walker, &step->caller, false, caller);
	if (stop)
		return stop;
	if (!makes_progress(walker, may_descend))
		return DWU_STOP_OFF_STACK;
	step->regs = step->caller;
	return DWU_GO_ON;
}

static enum dwu_stop cross_signal(struct dwu_user_walker *walker)
{
	const struct dwu_user_abi *abi = walker->abi;
	struct dwu_step *step = &walker->step;
	u64 sp = step->regs.value[abi->base->sp], value;
	unsigned int reg;

	if (!dwu_reg_known(&step->regs, abi->base->sp))
		return DWU_STOP_REGISTER;
	step->caller.known = 0;
	for (reg = 0; reg < DWU_NR_REGS && abi->signal_regs[reg]; reg++) {
		if (!read_memory(&step->memory, sp + abi->signal_regs[reg], &value))
			return DWU_STOP_READ;
		dwu_reg_set(&step->caller, reg, value);
	}
	if (!read_memory(&step->memory, sp + abi->signal_pc, &step->caller.pc))
		return DWU_STOP_READ;
	step->caller.interrupted = true;
	step->cfa = step->caller.value[abi->base->sp];
	return DWU_GO_ON;
}

/* After a step by frame record on arm64, only this frame's own rule tells where sp is. */
static void recover_sp(struct dwu_step *step, const struct dwu_rule *rule)
{
	u64 sp;

	if (!dwu_reg_known(&step->regs, step->abi->sp) &&
	    dwu_sp_from_record(step->abi, rule, &step->regs, &sp))
		dwu_reg_set(&step->regs, step->abi->sp, sp);
}

static bool step_by_code(struct dwu_user_walker *walker, struct dwu_user_frame *caller)
{
	struct dwu_step *step = &walker->step;
	struct dwu_paths *paths = &walker->paths;
	u32 known = step->regs.known;

	dwu_paths_start(paths, walker->abi, walker->space, &step->regs);
	while (dwu_paths_next(paths)) {
		recover_sp(step, &paths->rule);
		if (!dwu_apply(step, &paths->rule) && !accept(walker, false, caller))
			return true;
		step->regs.known = known;
	}
	return false;
}

/* Only arguments and the environment lie above the stack pointer of a program's entry code. */
static bool is_outermost(const struct dwu_user_walker *walker)
{
	const struct dwu_step *step = &walker->step;

	return dwu_reg_known(&step->regs, step->abi->sp) &&
	       step->regs.value[step->abi->sp] - walker->space->stack_top <= 2 * sizeof(u64);
}

static enum dwu_stop step_without_cfi(struct dwu_user_walker *walker, struct dwu_user_frame *frame,
				      struct dwu_user_frame *caller)
{
	if (is_outermost(walker))
		return DWU_COMPLETE;
	if (step_by_code(walker, caller))
		frame->method = DWU_USER_BY_CODE;
	else if (walker->space->budget >= 0 && !dwu_apply_frame_record(&walker->step) &&
		 !accept(walker, false, caller))
		frame->method = DWU_USER_BY_FRAME_POINTER;
	return frame->method == DWU_USER_BY_NOTHING ? DWU_STOP_NO_METHOD : DWU_GO_ON;
}

static enum dwu_stop step_to_caller(struct dwu_user_walker *walker, struct dwu_user_frame *frame,
				    struct dwu_user_frame *caller)
{
	const struct dwu_user_site *site = frame->location.site;
	struct dwu_step *step = &walker->step;

	if (site && site->cfi) {
		recover_sp(step, &site->rule);
		return dwu_apply_site(walker, site) ?: accept(walker, true, caller);
	}
	if (frame->method == DWU_USER_BY_SIGNAL)
		return cross_signal(walker) ?: accept(walker, true, caller);
	if (frame->method == DWU_USER_BY_LEAF)
		return dwu_apply(step, step->abi->leaf) ?: accept(walker, false, caller);
	return step_without_cfi(walker, frame, caller);
}

void dwu_user_walk(struct dwu_user_trace *trace, struct dwu_user_walker *walker,
		   const struct dwu_user_abi *abi, struct dwu_space *space,
		   const struct dwu_user_origin *origin)
{
	struct dwu_user_frame next;
	enum dwu_stop stop;

	walker->abi = abi;
	walker->space = space;
	walker->descents = 0;
	walker->step.abi = abi->base;
	walker->step.memory.read = read_memory;
	walker->step.red_zone = abi->red_zone;
	walker->step.regs = origin->regs;

	trace->nr_frames = 0;
	stop = identify(walker, &origin->regs, origin->in_syscall, &next);
	while (!stop && trace->nr_frames < DWU_MAX_USER_FRAMES) {
		struct dwu_user_frame *frame = &trace->frames[trace->nr_frames++];

		*frame = next;
		frame->guess = space->stale;
		stop = step_to_caller(walker, frame, &next);
		cond_resched();
	}
	if (space->stale)
		stop = DWU_STOP_RAN_ON;
	else if (stop != DWU_COMPLETE && (space->trouble || space->budget < 0))
		stop = space->trouble ?: DWU_STOP_BUDGET;
	trace->stop = stop ?: DWU_STOP_TOO_DEEP;
}
