/* SPDX-License-Identifier: GPL-2.0-only */
/* x86_64, as the architecture that the module runs on. */
#ifndef DWU_NATIVE_H
#define DWU_NATIVE_H

#include <asm/unwind.h>

#include "arch/x86/abi.h"
#include "dwarf/abi.h"

#if !defined(CONFIG_X86_64) || defined(CONFIG_UNWINDER_GUESS)
#error "dwunwind needs a 64-bit kernel with CONFIG_UNWINDER_ORC or CONFIG_UNWINDER_FRAME_POINTER"
#endif

#define dwu_native_abi dwu_abi_x86_64

#ifdef CONFIG_UNWINDER_ORC
#define DWU_ARCH_METHOD "ORC"
#else
#define DWU_ARCH_METHOD "frame pointers"
#endif

/* The function that prints a trace, under its new and old names, and its arguments' numbers. */
#define DWU_ARCH_DUMP_FUNCTIONS		"__show_trace_log_lvl", "show_trace_log_lvl"
#define DWU_ARCH_DUMP_TASK		0
#define DWU_ARCH_DUMP_REGS		1
#define DWU_ARCH_DUMP_SKIP_BELOW	2
#define DWU_ARCH_DUMP_LEVEL		3

#define DWU_ARCH_TRACE_HEADER		"Call Trace:"
#define DWU_ARCH_IRQ_STACK_IS_PAGED	true
#define DWU_ARCH_TRAP_SKID		1

struct dwu_arch_scratch {
	struct pt_regs regs;
	struct unwind_state unwinder;
};

static inline u64 dwu_arch_strip(u64 address)
{
	return address;
}

/* The frame of the function that this is inlined into, which must outlive the walk. */
static __always_inline void dwu_arch_this_frame(struct dwu_regs *regs)
{
	asm volatile("movq %%rbx, 3*8(%2)\n\t"
		     "movq %%rbp, 6*8(%2)\n\t"
		     "movq %%rsp, 7*8(%2)\n\t"
		     "movq %%r12, 12*8(%2)\n\t"
		     "movq %%r13, 13*8(%2)\n\t"
		     "movq %%r14, 14*8(%2)\n\t"
		     "movq %%r15, 15*8(%2)\n\t"
		     "leaq -1(%%rip), %0"
		     : "=a" (regs->pc), ASM_CALL_CONSTRAINT : "r" (regs->value) : "memory");
	/* As after a call, the last byte of this code describes the frame. */
	regs->pc++;
	regs->known = dwu_native_abi.callee_saved | BIT(DWU_X86_RSP);
	regs->interrupted = false;
}

#endif /* DWU_NATIVE_H */
