/* SPDX-License-Identifier: GPL-2.0-only */
/* What each architecture supplies to a kernel walk. All of it runs with preemption off. */
#ifndef DWU_TRACE_ARCH_H
#define DWU_TRACE_ARCH_H

#include "trace/confirm.h"

/* Fill in the stacks of this CPU, other than DWU_TASK_STACK and DWU_IRQ_STACK. */
void dwu_arch_exception_stacks(struct dwu_stack *stacks);

/* The first frame: of saved registers, of a sleeping task, and of a hooked function's caller. */
void dwu_arch_saved_frame(const struct pt_regs *saved, struct dwu_regs *regs);
void dwu_arch_sleeping_frame(struct task_struct *task, struct dwu_regs *regs);
void dwu_arch_calling_frame(struct dwu_walker *walker, struct ftrace_regs *call);

/* Return the true address for the pc of @caller, which may be signed or rewritten by a tracer. */
u64 dwu_arch_return_address(struct dwu_walker *walker, const struct dwu_regs *caller);

/* Mend the stack pointer or the rule of the current frame where its CFI would lead astray. */
void dwu_arch_mend_frame(struct dwu_walker *walker);

/* Step from a frame whose CFI is missing or failed. Sets the method, and is as dwu_apply(). */
enum dwu_stop dwu_arch_step(struct dwu_walker *walker);

/* Whether @address may be in kernel code, including generated code. */
bool dwu_arch_may_be_code(struct dwu_walker *walker, u64 address);

/* Whether @address is certainly in kernel code, just after a call. */
bool dwu_arch_follows_call(struct dwu_walker *walker, u64 address);

/* Walk as the kernel would, and pass each frame to dwu_vouch() until that returns false. */
void dwu_arch_confirm(struct dwu_walker *walker, const struct dwu_origin *origin,
		      struct dwu_confirmation *confirmation);

#endif /* DWU_TRACE_ARCH_H */
