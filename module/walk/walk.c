// SPDX-License-Identifier: GPL-2.0-only
/* Keeps a walk within its stacks. This runs while the kernel is crashing. */

#include "walk/walk.h"

static bool holds(const struct dwu_stack *stack, u64 address, u64 size)
{
	return stack->low < stack->high && address >= stack->low && address <= stack->high &&
	       size <= stack->high - address;
}

/* Return the number of the stack with those bytes, or -1. */
static int find_stack(const struct dwu_walk *walk, u64 address, u64 size)
{
	int i;

	if (address % sizeof(u64))
		return -1;
	if (likely(holds(&walk->stacks[walk->stack], address, size)))
		return walk->stack;
	for (i = 0; i < DWU_MAX_STACKS; i++)
		if (holds(&walk->stacks[i], address, size))
			return i;
	return -1;
}

static __always_inline bool is_readable(const struct dwu_walk *walk, u64 address)
{
	const struct dwu_stack *stack = &walk->stacks[walk->stack];

	if (likely(address >= stack->low && address < stack->high &&
		   !((address | stack->high) % sizeof(u64))))
		return true;
	return find_stack(walk, address, sizeof(u64)) >= 0;
}

bool dwu_walk_read(const struct dwu_walk *walk, u64 address, u64 *value)
{
	if (!is_readable(walk, address))
		return false;
	*value = dwu_stack_word(address);
	return true;
}

bool dwu_walk_copy(const struct dwu_walk *walk, u64 address, void *to, size_t size)
{
	size_t done;

	for (done = 0; done < size; done += sizeof(u64))
		if (!dwu_walk_read(walk, address + done, to + done))
			return false;
	return true;
}

static bool read_memory(const struct dwu_memory *memory, u64 address, u64 *value)
{
	return dwu_walk_read(container_of(memory, const struct dwu_walk, step.memory), address,
			     value);
}

bool dwu_walk_reach(struct dwu_walk *walk, u64 address)
{
	int stack = find_stack(walk, address, 0);

	if (stack < 0)
		return false;
	if (stack != walk->stack)
		walk->stacks[walk->stack].high = 0;
	walk->stack = stack;
	walk->stacks[stack].low = address;
	return true;
}

/* Return the stack of an interrupted frame, whose @sp may be in a guard page, or -1. */
static int find_interrupted_stack(const struct dwu_walk *walk, u64 sp)
{
	int i = find_stack(walk, sp, 0);

	if (i >= 0)
		return i;
	for (i = 0; i < DWU_MAX_STACKS; i++)
		if (walk->stacks[i].high && walk->stacks[i].low - sp <= DWU_OVERFLOW_REACH)
			return i;
	return -1;
}

/* An interrupted frame is a fact even if its sp is wild. The next step will then fail. */
static void enter_interrupted_frame(struct dwu_walk *walk)
{
	u64 sp = walk->step.regs.value[walk->step.abi->sp];
	int stack = find_interrupted_stack(walk, sp);

	if (stack >= 0)
		dwu_walk_reach(walk, max(sp, walk->stacks[stack].low));
}

bool dwu_walk_is_on_stack(const struct dwu_walk *walk)
{
	const struct dwu_regs *regs = &walk->step.regs;

	return !regs->interrupted ||
	       find_interrupted_stack(walk, regs->value[walk->step.abi->sp]) >= 0;
}

void dwu_walk_start(struct dwu_walk *walk, const struct dwu_abi *abi)
{
	const struct dwu_regs *regs = &walk->step.regs;
	int stack;

	walk->step.abi = abi;
	walk->step.memory.read = read_memory;
	walk->step.red_zone = 0;
	walk->stack = 0;
	stack = find_interrupted_stack(walk, regs->value[abi->sp]);
	/* To start on the wrong stack would be to give it up at the first step. */
	if (stack < 0 && dwu_reg_known(regs, abi->fp))
		stack = find_stack(walk, regs->value[abi->fp], 0);
	walk->stack = max(stack, 0);
	enter_interrupted_frame(walk);
}

bool dwu_walk_advance(struct dwu_walk *walk)
{
	struct dwu_step *step = &walk->step;
	/* Only a function that has not yet touched the stack can share its caller's place. */
	bool may_stay = step->regs.interrupted && !step->caller.interrupted;

	if (step->cfa == walk->stacks[walk->stack].low) {
		if (!may_stay)
			return false;
	} else if (!dwu_walk_reach(walk, step->cfa)) {
		return false;
	}
	step->regs = step->caller;
	if (step->regs.interrupted)
		enter_interrupted_frame(walk);
	return true;
}
