// SPDX-License-Identifier: GPL-2.0-only
/* x86-64 user space as data. */

#include "arch/x86/abi.h"
#include "program/abi.h"

/* The handler has popped its return address, so sp points at struct ucontext. */
#define GREG(index) (40 + 8 * (index))

const struct dwu_user_abi dwu_user_abi_x86_64 = {
	.base = &dwu_abi_x86_64,
	.pc_reg = DWU_X86_RETURN,
	.red_zone = 128,
	.shortest_call = 2,
	.longest_call = 7,
	.restorers = {
		/* mov $15, %rax; syscall */
		{ "\x48\xc7\xc0\x0f\0\0\0\x0f\x05", 7, 9 },
		/* The same with %eax. */
		{ "\xb8\x0f\0\0\0\x0f\x05", 5, 7 },
	},
	.signal_regs = {
		[DWU_X86_R8] = GREG(0), GREG(1), GREG(2), GREG(3),
		[DWU_X86_R12] = GREG(4), GREG(5), GREG(6), GREG(7),
		[DWU_X86_RDI] = GREG(8),
		[DWU_X86_RSI] = GREG(9),
		[DWU_X86_RBP] = GREG(10),
		[DWU_X86_RBX] = GREG(11),
		[DWU_X86_RDX] = GREG(12),
		[DWU_X86_RAX] = GREG(13),
		[DWU_X86_RCX] = GREG(14),
		[DWU_X86_RSP] = GREG(15),
	},
	.signal_pc = GREG(16),
	.decode = dwu_x86_decode,
};
