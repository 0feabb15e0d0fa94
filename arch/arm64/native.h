/* SPDX-License-Identifier: GPL-2.0-only */
/* arm64, as the architecture that the module runs on. */
#ifndef DWU_NATIVE_H
#define DWU_NATIVE_H

#include <asm/memory.h>
#include <asm/pointer_auth.h>
#include <asm/ptrace.h>
#include <asm/stack_pointer.h>

#include "arch/arm64/abi.h"
#include "walk/walk.h"

#ifdef CONFIG_CPU_BIG_ENDIAN
#error "dwunwind needs a little-endian kernel"
#endif

#define dwu_native_abi dwu_abi_arm64

#define DWU_ARCH_METHOD "frame pointers"

/* The function that prints a trace, and the numbers of its arguments. */
#define DWU_ARCH_DUMP_FUNCTIONS		"dump_backtrace"
#define DWU_ARCH_DUMP_REGS		0
#define DWU_ARCH_DUMP_TASK		1
#define DWU_ARCH_DUMP_LEVEL		2

#define DWU_ARCH_TRACE_HEADER		"Call trace:"
#define DWU_ARCH_IRQ_STACK_IS_PAGED	IS_ENABLED(CONFIG_VMAP_STACK)
#define DWU_ARCH_SMALLEST_FRAME		16
#define DWU_ARCH_TRAP_SKID		0

/* The per-CPU variable that is this stack is not exported, so vmlinux's file must name it. */
#define DWU_ARCH_OVERFLOW_STACK		"overflow_stack"
void dwu_arch_set_overflow_stack(u64 address);

/* For shortcuts. A function that makes a call has a frame record, and kernel code 48 bits. */
#define DWU_ARCH_FOLLOWS_RECORDS	true
#define DWU_ARCH_CODE_ALIGNMENT		4
#define DWU_ARCH_SIGNATURE_BITS		(~0ULL << (VA_BITS_MIN - 1))
#define DWU_ARCH_SAVED_PC		pc
#define DWU_ARCH_SAVED_FP		regs[DWU_ARM64_FP]
#define DWU_ARCH_SAVED_LINK		regs[DWU_ARM64_LR]

/* Entry code keeps its frame record inside the registers that it saves. */
static inline const struct pt_regs *dwu_arch_entry_regs(u64 sp, u64 fp)
{
	return (const struct pt_regs *)(fp - offsetof(struct pt_regs, stackframe));
}

static inline bool dwu_arch_saved_in_user_mode(const struct pt_regs *saved)
{
	return (dwu_stack_word((u64)&saved->pstate) & PSR_MODE_MASK) == PSR_MODE_EL0t;
}

struct dwu_arch_scratch {
	struct pt_regs regs;
};

static inline bool dwu_arch_is_credible(const struct pt_regs *saved)
{
	return user_mode(saved) || (saved->pstate & PSR_MODE_MASK) == PSR_MODE_EL1h ||
	       (saved->pstate & PSR_MODE_MASK) == PSR_MODE_EL2h;
}

static inline u64 dwu_arch_strip(u64 address)
{
	return dwu_strip_kernel_pac(address);
}

/* The frame of the function that this is inlined into, which must outlive the walk. */
static __always_inline void dwu_arch_this_frame(struct dwu_regs *regs)
{
	register u64 scratch asm("x9");

	asm volatile("stp x19, x20, [%1, #19*8]\n\t"
		     "stp x21, x22, [%1, #21*8]\n\t"
		     "stp x23, x24, [%1, #23*8]\n\t"
		     "stp x25, x26, [%1, #25*8]\n\t"
		     "stp x27, x28, [%1, #27*8]\n\t"
		     "str x29, [%1, #29*8]\n\t"
		     "mov %0, sp\n\t"
		     "str %0, [%1, #31*8]\n\t"
		     "adr %0, . + 4"
		     : "=&r" (scratch) : "r" (regs->value), "r" (__builtin_frame_address(0))
		     : "x30", "memory");
	regs->pc = scratch;
	regs->known = dwu_native_abi.callee_saved | BIT(DWU_ARM64_SP);
	regs->interrupted = false;
}

#endif /* DWU_NATIVE_H */
