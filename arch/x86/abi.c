// SPDX-License-Identifier: GPL-2.0-only
/* The x86-64 psABI as data. */

#include "arch/x86/abi.h"
#include "dwarf/abi.h"

static const struct dwu_rule frame_record = {
	.cfa = { .how = DWU_IS, .base = DWU_X86_RBP, .offset = 16 },
	.return_reg = DWU_X86_RETURN,
	.count = 2,
	.saved = { DWU_SAVED_AT(DWU_X86_RBP, -16), DWU_SAVED_AT(DWU_X86_RETURN, -8) },
};

static const struct dwu_rule leaf = {
	.cfa = { .how = DWU_IS, .base = DWU_X86_RSP, .offset = 8 },
	.return_reg = DWU_X86_RETURN,
	.count = 1,
	.saved = { DWU_SAVED_AT(DWU_X86_RETURN, -8) },
};

const struct dwu_abi dwu_abi_x86_64 = {
	.machine = EM_X86_64,
	.sp = DWU_X86_RSP,
	.fp = DWU_X86_RBP,
	.callee_saved = BIT(DWU_X86_RBX) | BIT(DWU_X86_RBP) | GENMASK(DWU_X86_R15, DWU_X86_R12),
	.frame_record = &frame_record,
	.leaf = &leaf,
	.relocations = {
		{ DWU_R_X86_64_64, 8 },
		{ DWU_R_X86_64_32, 4 },
		{ DWU_R_X86_64_32S, 4 },
		{ DWU_R_X86_64_PC64, 8, true },
		{ DWU_R_X86_64_PC32, 4, true },
	},
};
