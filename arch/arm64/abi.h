/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DWU_ARM64_ABI_H
#define DWU_ARM64_ABI_H

/* DWARF register numbers, from DWARF for the Arm 64-bit Architecture. xN is N. */
enum {
	DWU_ARM64_X19 = 19,
	DWU_ARM64_FP = 29,
	DWU_ARM64_LR,
	DWU_ARM64_SP,
};

/* Relocation types. A kernel's headers have only those of its own architecture. */
enum {
	DWU_R_AARCH64_ABS64 = 257,
	DWU_R_AARCH64_ABS32 = 258,
	DWU_R_AARCH64_PREL64 = 260,
	DWU_R_AARCH64_PREL32 = 261,
};

#endif /* DWU_ARM64_ABI_H */
