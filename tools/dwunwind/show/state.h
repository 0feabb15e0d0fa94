/* SPDX-License-Identifier: GPL-2.0-only */
/* The registers and stack bytes that /proc/dwunwind/registers puts after a trace. */
#ifndef DWU_STATE_H
#define DWU_STATE_H

#include "dwarf/abi.h"
#include "tools/dwunwind/util.h"

/* @cfa is 0 if it is not known. */
struct dwu_recovered {
	struct dwu_regs regs;
	u64 cfa;
};

struct dwu_saved_stack {
	u64 address;
	DWU_DECLARE_ARRAY(u8, bytes);
};

/* In this boot, vmlinux's symbol @anchor is at @anchor_address. @frames start at the innermost. */
struct dwu_state {
	char anchor[64];
	u64 anchor_address;
	DWU_DECLARE_ARRAY(struct dwu_recovered, frames);
	DWU_DECLARE_ARRAY(struct dwu_saved_stack, stacks);
};

/**
 * struct dwu_machine - the architecture that the command runs on, as gdb knows it
 * @abi: the rest of its description
 * @pc_column: the DWARF number that stands for the pc
 * @nr_regs: how many general registers there are
 * @regs: those, in the order of gdb's remote protocol, where the pc follows them
 */
struct dwu_machine {
	const struct dwu_abi *abi;
	u8 pc_column;
	u8 nr_regs;
	struct {
		const char *name;
		u8 number;
	} regs[DWU_NR_REGS];
};

extern const struct dwu_machine dwu_machine;

void dwu_state_parse(struct dwu_state *state, const char *text);
void dwu_state_free(struct dwu_state *state);

/* Return the saved stack that holds @address, or NULL. */
const struct dwu_saved_stack *dwu_state_stack(const struct dwu_state *state, u64 address);

#endif /* DWU_STATE_H */
