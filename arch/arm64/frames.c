// SPDX-License-Identifier: GPL-2.0-only
/* Where arm64 keeps stacks and registers. */

#include <linux/ftrace.h>
#include <linux/uaccess.h>

#include "internal.h"
#include "trace/rewritten.h"

static char __percpu *overflow_stack;

void dwu_arch_set_overflow_stack(u64 address)
{
	char __percpu *stack = (char __percpu __force *)address;
	unsigned int cpu;
	char byte;

	/* The address comes from a file, and the walk will read there unchecked. */
	for_each_possible_cpu(cpu)
		if (get_kernel_nofault(byte, per_cpu_ptr(stack, cpu)) ||
		    get_kernel_nofault(byte, per_cpu_ptr(stack, cpu) + OVERFLOW_STACK_SIZE - 1))
			return;
	WRITE_ONCE(overflow_stack, stack);
}

void dwu_arch_exception_stacks(struct dwu_stack *stacks)
{
	char __percpu *stack = READ_ONCE(overflow_stack);
	u64 low = (u64)raw_cpu_ptr(stack);

	if (stack)
		stacks[DWU_ARM64_OVERFLOW_STACK] =
			(struct dwu_stack){ low, low + OVERFLOW_STACK_SIZE };
}

void dwu_arch_saved_frame(const struct pt_regs *saved, struct dwu_regs *regs)
{
	memcpy(regs->value, saved->regs, sizeof(saved->regs));
	regs->value[DWU_ARM64_SP] = saved->sp;
	regs->known = U32_MAX;
	regs->pc = saved->pc;
	regs->interrupted = true;
}

void dwu_arch_sleeping_frame(struct task_struct *task, struct dwu_regs *regs)
{
	const struct cpu_context *saved = &task->thread.cpu_context;

	/* x19 to x29 lie there in order. */
	memcpy(&regs->value[DWU_ARM64_X19], saved, offsetof(struct cpu_context, sp));
	regs->known = dwu_native_abi.callee_saved;
	dwu_reg_set(regs, DWU_ARM64_SP, saved->sp);
	regs->pc = saved->pc;
	/* A task that has never run will start at a function's first byte. */
	regs->interrupted = saved->sp == (u64)task_pt_regs(task);
}

#if defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS)

void dwu_arch_calling_frame(struct dwu_walker *walker, struct ftrace_regs *call)
{
	struct dwu_regs *regs = &walker->walk.step.regs;

	dwu_arch_saved_frame(ftrace_get_regs(call), regs);
	regs->known &= dwu_native_abi.callee_saved | BIT(DWU_ARM64_SP);
	regs->pc = regs->value[DWU_ARM64_LR];
	regs->interrupted = false;
}

#elif defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)

/* Older kernels have the fields in struct ftrace_regs itself. */
#ifndef arch_ftrace_regs
#define arch_ftrace_regs(call) (call)
#endif

/* ftrace does not save x19 to x28, nor touch them. Our own CFI has what they were. */
noinline void dwu_arch_calling_frame(struct dwu_walker *walker, struct ftrace_regs *call)
{
	struct dwu_regs *regs = &walker->walk.step.regs;

	dwu_arch_this_frame(regs);
	dwu_walker_start(walker, current);
	while (walker->rule && !dwu_walker_next(walker) && walker->method == DWU_BY_CFI)
		;
	if (!dwu_reg_known(regs, DWU_ARM64_SP) || regs->value[DWU_ARM64_SP] != (u64)call)
		regs->known = 0;
	dwu_reg_set(regs, DWU_ARM64_FP, arch_ftrace_regs(call)->fp);
	dwu_reg_set(regs, DWU_ARM64_SP, arch_ftrace_regs(call)->sp);
	regs->pc = arch_ftrace_regs(call)->lr;
	regs->interrupted = false;
}

#else

void dwu_arch_calling_frame(struct dwu_walker *walker, struct ftrace_regs *call)
{
}

#endif

/* Tracers know a call by the caller's frame pointer. */
u64 dwu_arch_return_address(struct dwu_walker *walker, const struct dwu_regs *caller)
{
	return dwu_true_return_address(walker, caller->pc, caller->value[DWU_ARM64_FP]);
}
