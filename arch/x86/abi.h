/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DWU_X86_ABI_H
#define DWU_X86_ABI_H

/* DWARF register numbers, from the x86-64 psABI. */
enum {
	DWU_X86_RAX, DWU_X86_RDX, DWU_X86_RCX, DWU_X86_RBX,
	DWU_X86_RSI, DWU_X86_RDI, DWU_X86_RBP, DWU_X86_RSP,
	DWU_X86_R8, DWU_X86_R9, DWU_X86_R10, DWU_X86_R11,
	DWU_X86_R12, DWU_X86_R13, DWU_X86_R14, DWU_X86_R15,
	DWU_X86_RETURN,
};

/* Relocation types. A kernel's headers have only those of its own architecture. */
enum {
	DWU_R_X86_64_64 = 1,
	DWU_R_X86_64_PC32 = 2,
	DWU_R_X86_64_32 = 10,
	DWU_R_X86_64_32S = 11,
	DWU_R_X86_64_PC64 = 24,
};

#endif /* DWU_X86_ABI_H */
