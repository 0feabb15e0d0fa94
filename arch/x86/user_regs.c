// SPDX-License-Identifier: GPL-2.0-only
/* The registers with which a thread left user space. */

#include <linux/ptrace.h>

#include "trace/arch.h"
#include "user/snapshot.h"

const struct dwu_user_abi *const dwu_native_user_abi = &dwu_user_abi_x86_64;

void dwu_arch_user_frame(struct pt_regs *saved, struct dwu_snapshot *snapshot)
{
	dwu_arch_saved_frame(saved, &snapshot->origin.regs);
	snapshot->origin.in_syscall = (int)saved->orig_ax >= 0;
	/* Xen has a 64-bit selector of its own, so it is the 32-bit ones that are tested for. */
	snapshot->is_compat = (u16)saved->cs == __USER32_CS || saved->cs & SEGMENT_LDT;
}

/* A task may swap its own for one of the 32-bit ones. */
const void *dwu_arch_vdso_kind(const struct mm_struct *mm)
{
	return mm->context.vdso_image;
}

u64 dwu_arch_user_address_mask(void)
{
	return U64_MAX;
}
