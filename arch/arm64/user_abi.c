// SPDX-License-Identifier: GPL-2.0-only
/* AArch64 user space as data. */

#include "program/abi.h"

/* sp points at a siginfo, which struct ucontext follows. x0 to x30, sp and pc lie in a row. */
#define REG(index)	(312 + 8 * (index))
#define FOUR(first)	REG(first), REG((first) + 1), REG((first) + 2), REG((first) + 3)

const struct dwu_user_abi dwu_user_abi_arm64 = {
	.base = &dwu_abi_arm64,
	.pc_reg = 32,
	.shortest_call = 4,
	.longest_call = 4,
	/* mov x8, #139; svc #0 */
	.restorers = { { "\x68\x11\x80\xd2\x01\0\0\xd4", 4, 8 } },
	.signal_regs = {
		FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28),
	},
	.signal_pc = REG(32),
	.decode = dwu_arm64_decode,
};
