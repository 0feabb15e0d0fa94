// SPDX-License-Identifier: GPL-2.0-only
/* Where x86_64 keeps stacks and registers. */

#include <linux/ftrace.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <asm/cpu_entry_area.h>
#include <asm/switch_to.h>

#include "internal.h"
#include "trace/rewritten.h"

#define STACK(array) stack_at(&(array), sizeof(array))

static struct dwu_stack stack_at(const void *bottom, size_t size)
{
	return (struct dwu_stack){ (u64)bottom, (u64)bottom + size };
}

void dwu_arch_exception_stacks(struct dwu_stack *stacks)
{
	struct cpu_entry_area *area = get_cpu_entry_area(raw_smp_processor_id());

	stacks[DWU_X86_DOUBLE_FAULT_STACK] = STACK(area->estacks.DF_stack);
	stacks[DWU_X86_NMI_STACK] = STACK(area->estacks.NMI_stack);
	stacks[DWU_X86_DEBUG_STACK] = STACK(area->estacks.DB_stack);
	stacks[DWU_X86_MACHINE_CHECK_STACK] = STACK(area->estacks.MCE_stack);
	stacks[DWU_X86_ENTRY_STACK] = STACK(area->entry_stack_page.stack);
	/* These are mapped only in guests with encrypted state. */
	if (cc_platform_has(CC_ATTR_GUEST_STATE_ENCRYPT)) {
		stacks[DWU_X86_VC_STACK] = STACK(area->estacks.VC_stack);
		stacks[DWU_X86_VC2_STACK] = STACK(area->estacks.VC2_stack);
	}
}

void dwu_arch_saved_frame(const struct pt_regs *saved, struct dwu_regs *regs)
{
	u64 *value = regs->value;

	value[DWU_X86_RAX] = saved->ax;
	value[DWU_X86_RDX] = saved->dx;
	value[DWU_X86_RCX] = saved->cx;
	value[DWU_X86_RBX] = saved->bx;
	value[DWU_X86_RSI] = saved->si;
	value[DWU_X86_RDI] = saved->di;
	value[DWU_X86_RBP] = saved->bp;
	value[DWU_X86_RSP] = saved->sp;
	value[DWU_X86_R8] = saved->r8;
	value[DWU_X86_R9] = saved->r9;
	value[DWU_X86_R10] = saved->r10;
	value[DWU_X86_R11] = saved->r11;
	value[DWU_X86_R12] = saved->r12;
	value[DWU_X86_R13] = saved->r13;
	value[DWU_X86_R14] = saved->r14;
	value[DWU_X86_R15] = saved->r15;
	regs->known = GENMASK(DWU_X86_R15, DWU_X86_RAX);
	regs->pc = saved->ip;
	regs->interrupted = true;
}

void dwu_arch_sleeping_frame(struct task_struct *task, struct dwu_regs *regs)
{
	struct inactive_task_frame *saved = (void *)READ_ONCE(task->thread.sp), frame = {};

	copy_from_kernel_nofault(&frame, saved, sizeof(frame));
	regs->known = 0;
	dwu_reg_set(regs, DWU_X86_RBX, frame.bx);
	dwu_reg_set(regs, DWU_X86_RBP, frame.bp);
	dwu_reg_set(regs, DWU_X86_R12, frame.r12);
	dwu_reg_set(regs, DWU_X86_R13, frame.r13);
	dwu_reg_set(regs, DWU_X86_R14, frame.r14);
	dwu_reg_set(regs, DWU_X86_R15, frame.r15);
	dwu_reg_set(regs, DWU_X86_RSP, (u64)(saved + 1));
	regs->pc = frame.ret_addr;
	/* A task that has never run will start at a function's first byte. */
	regs->interrupted = (void *)(saved + 1) == task_pt_regs(task);
}

void dwu_arch_calling_frame(struct dwu_walker *walker, struct ftrace_regs *call)
{
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_REGS
	struct dwu_regs *regs = &walker->walk.step.regs;
	const struct pt_regs *saved = ftrace_get_regs(call);

	dwu_arch_saved_frame(saved, regs);
	regs->known &= dwu_native_abi.callee_saved;
	dwu_reg_set(regs, DWU_X86_RSP, saved->sp + sizeof(u64));
	regs->pc = *(const u64 *)saved->sp;
	regs->interrupted = false;
#endif
}

/* Tracers know a call by the address of its return slot. */
u64 dwu_arch_return_address(struct dwu_walker *walker, const struct dwu_regs *caller)
{
	return dwu_true_return_address(walker, caller->pc,
				       caller->value[DWU_X86_RSP] - sizeof(u64));
}
