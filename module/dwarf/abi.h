/* SPDX-License-Identifier: GPL-2.0-only */
/* An architecture as data. Both are built on every host. */
#ifndef DWU_ABI_H
#define DWU_ABI_H

#include "dwarf/rule.h"

struct dwu_relocation_type {
	u16 type;
	u8 size;
	bool pc_relative;
};

/**
 * struct dwu_abi - what portable code knows of an architecture
 * @machine: the ELF machine
 * @sp: the DWARF number of the stack pointer
 * @fp: the same for the frame pointer
 * @callee_saved: the registers that a call leaves alone
 * @frame_record: the rule for a frame that has set up @fp
 * @leaf: the rule for a frame that has just been called
 * @record_anywhere: a frame record need not lie at the top of its frame, so
 *	@frame_record does not give the caller's @sp
 * @relocations: the types that occur in CFI, up to one of size zero
 */
struct dwu_abi {
	u16 machine;
	u8 sp;
	u8 fp;
	u32 callee_saved;
	const struct dwu_rule *frame_record;
	const struct dwu_rule *leaf;
	bool record_anywhere;
	struct dwu_relocation_type relocations[6];
};

extern const struct dwu_abi dwu_abi_x86_64;
extern const struct dwu_abi dwu_abi_arm64;

#endif /* DWU_ABI_H */
