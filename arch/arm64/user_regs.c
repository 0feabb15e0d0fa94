// SPDX-License-Identifier: GPL-2.0-only
/* The registers with which a thread left user space. */

#include <linux/ptrace.h>

#include "trace/arch.h"
#include "user/snapshot.h"

const struct dwu_user_abi *const dwu_native_user_abi = &dwu_user_abi_arm64;

void dwu_arch_user_frame(struct pt_regs *saved, struct dwu_snapshot *snapshot)
{
	dwu_arch_saved_frame(saved, &snapshot->origin.regs);
	snapshot->origin.in_syscall = in_syscall(saved);
	snapshot->is_compat = compat_user_mode(saved);
}

const void *dwu_arch_vdso_kind(const struct mm_struct *mm)
{
	return NULL;
}

/* How many bits an address has is settled at boot. Signatures and tags take the rest. */
u64 dwu_arch_user_address_mask(void)
{
	return TASK_SIZE_64 - 1;
}
