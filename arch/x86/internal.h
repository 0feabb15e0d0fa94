/* SPDX-License-Identifier: GPL-2.0-only */
/* Shared by the files of this folder. */
#ifndef DWU_X86_INTERNAL_H
#define DWU_X86_INTERNAL_H

#include "trace/arch.h"
#include "trace/stacks.h"

enum {
	DWU_X86_DOUBLE_FAULT_STACK = DWU_EXCEPTION_STACKS,
	DWU_X86_NMI_STACK,
	DWU_X86_DEBUG_STACK,
	DWU_X86_MACHINE_CHECK_STACK,
	DWU_X86_VC_STACK,
	DWU_X86_VC2_STACK,
	DWU_X86_ENTRY_STACK,
};

/* Whether the kernel's unwinder might warn if it were used on @task. */
static inline bool dwu_x86_has_unreadable_probes(struct task_struct *task)
{
#ifdef CONFIG_RETHOOK
	return DWU_RETHOOK_WARNS && task != current && task_is_running(task) &&
	       READ_ONCE(task->rethooks.first);
#else
	return false;
#endif
}

/* Have the kernel's unwinder, in @walker->arch, take one step from @regs. */
void dwu_x86_kernel_step(struct dwu_walker *walker, const struct dwu_regs *regs);

/* Step by ORC, as dwu_apply(). Return DWU_STOP_NO_METHOD where there is none for the code. */
enum dwu_stop dwu_x86_orc_step(struct dwu_walker *walker);

/* Return the CFA that ORC gives the current frame, or 0. */
u64 dwu_x86_orc_cfa(struct dwu_walker *walker);

/* Return where the direct call that returns to @address goes, or 0 if there is no such call. */
u64 dwu_x86_call_target(u64 address);

/* Return the byte of kernel code at @address, or -1. */
int dwu_x86_code_byte(u64 address);

#endif /* DWU_X86_INTERNAL_H */
