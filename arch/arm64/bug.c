// SPDX-License-Identifier: GPL-2.0-only
/* The instruction that WARN() traps with. */

#include <linux/uaccess.h>
#include <asm/brk-imm.h>

#include "crashes/ring.h"

#define BRK(comment) (0xd4200000 | (comment) << 5)

bool dwu_arch_at_bug_trap(const struct pt_regs *regs)
{
	u32 instruction;

	return !get_kernel_nofault(instruction, (const u32 *)regs->pc) &&
	       instruction == BRK(BUG_BRK_IMM);
}
