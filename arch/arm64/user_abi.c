// SPDX-License-Identifier: GPL-2.0-only
/* AArch64 user space as data. */

#include "program/abi.h"

/* sp points at a siginfo, which struct ucontext follows. x0 to x30, sp and pc lie in a row. */
#define REG(index) (312 + 8 * (index))

const struct dwu_user_abi dwu_user_abi_arm64 = {
	.base = &dwu_abi_arm64,
	.pc_reg = 32,
	.shortest_call = 4,
	.longest_call = 4,
	/* mov x8, #139; svc #0 */
	.restorers = { { "\x68\x11\x80\xd2\x01\0\0\xd4", 4, 8 } },
	.signal_regs = {
		REG(0), REG(1), REG(2), REG(3), REG(4), REG(5), REG(6), REG(7),
		REG(8), REG(9), REG(10), REG(11), REG(12), REG(13), REG(14), REG(15),
		REG(16), REG(17), REG(18), REG(19), REG(20), REG(21), REG(22), REG(23),
		REG(24), REG(25), REG(26), REG(27), REG(28), REG(29), REG(30), REG(31),
	},
	.signal_pc = REG(32),
	.decode = dwu_arm64_decode,
};
