/* SPDX-License-Identifier: GPL-2.0-only */
/* x86_64, as the architecture that the module runs on. */
#ifndef DWU_NATIVE_H
#define DWU_NATIVE_H

#include <asm/unwind.h>

#include "arch/x86/abi.h"
#include "walk/walk.h"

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
#define DWU_ARCH_SMALLEST_FRAME		8
#define DWU_ARCH_TRAP_SKID		1

/* For shortcuts. Functions need have no frame record. */
#define DWU_ARCH_FOLLOWS_RECORDS	false
#define DWU_ARCH_CODE_ALIGNMENT		1
#define DWU_ARCH_SIGNATURE_BITS		0
#define DWU_ARCH_SAVED_PC		ip
#define DWU_ARCH_SAVED_FP		bp

/* Where entry code that has made a call keeps the saved registers. */
static inline const struct pt_regs *dwu_arch_entry_regs(u64 sp, u64 fp)
{
	return (const struct pt_regs *)sp;
}

static inline bool dwu_arch_saved_in_user_mode(const struct pt_regs *saved)
{
	return dwu_stack_word((u64)&saved->cs) & SEGMENT_RPL_MASK;
}

struct dwu_arch_scratch {
	struct pt_regs regs;
	struct unwind_state unwinder;
};

/* One bit of the flags is always set, and the reserved ones never are. */
static inline bool dwu_x86_are_flags(u64 flags)
{
	return (flags & (GENMASK(63, 22) | BIT(15) | BIT(5) | BIT(3) | X86_EFLAGS_FIXED)) ==
	       X86_EFLAGS_FIXED;
}

/* Older kernels start a program without that bit. */
static inline bool dwu_arch_is_credible(const struct pt_regs *saved)
{
	u64 excused = saved->cs & SEGMENT_RPL_MASK ? X86_EFLAGS_FIXED : 0;

	return dwu_x86_are_flags(saved->flags | excused);
}

static inline u64 dwu_arch_strip(u64 address)
{
	return address;
}

/* The frame of the function that this is inlined into, which must outlive the walk. */
static __always_inline void dwu_arch_this_frame(struct dwu_regs *regs)
{
	u64 pc, sp;

	asm volatile("movq %%rbx, 3*8(%2)\n\t"
		     "movq %%rbp, 6*8(%2)\n\t"
		     "movq %%r12, 12*8(%2)\n\t"
		     "movq %%r13, 13*8(%2)\n\t"
		     "movq %%r14, 14*8(%2)\n\t"
		     "movq %%r15, 15*8(%2)\n\t"
		     "movq %%rsp, %1\n\t"
		     "leaq -1(%%rip), %0"
		     : "=a" (pc), "=d" (sp)
		     : "D" (regs->value), "r" (__builtin_frame_address(0)) : "memory");
	/* As after a call, the last byte of this code describes the frame. */
	regs->pc = pc + 1;
	regs->value[DWU_X86_RSP] = sp;
	regs->known = dwu_native_abi.callee_saved | BIT(DWU_X86_RSP);
	regs->interrupted = false;
}

#endif /* DWU_NATIVE_H */
