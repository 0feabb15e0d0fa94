// SPDX-License-Identifier: GPL-2.0-only
/* The AArch64 procedure call standard as data. */

#include "arch/arm64/abi.h"
#include "dwarf/abi.h"

static const struct dwu_rule frame_record = {
	.cfa = { .how = DWU_IS, .base = DWU_ARM64_FP, .offset = 16 },
	.return_reg = DWU_ARM64_LR,
	.count = 2,
	.saved = { DWU_SAVED_AT(DWU_ARM64_FP, -16), DWU_SAVED_AT(DWU_ARM64_LR, -8) },
};

static const struct dwu_rule leaf = {
	.cfa = { .how = DWU_IS, .base = DWU_ARM64_SP },
	.return_reg = DWU_ARM64_LR,
};

const struct dwu_abi dwu_abi_arm64 = {
	.machine = EM_AARCH64,
	.sp = DWU_ARM64_SP,
	.fp = DWU_ARM64_FP,
	.callee_saved = GENMASK(DWU_ARM64_FP, DWU_ARM64_X19),
	.frame_record = &frame_record,
	.leaf = &leaf,
	.record_anywhere = true,
	.relocations = {
		{ DWU_R_AARCH64_ABS64, 8 },
		{ DWU_R_AARCH64_ABS32, 4 },
		{ DWU_R_AARCH64_PREL64, 8, true },
		{ DWU_R_AARCH64_PREL32, 4, true },
	},
};
