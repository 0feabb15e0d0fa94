/* SPDX-License-Identifier: GPL-2.0-only */
/* What a walk of user space knows of an architecture. Both are built on every host. */
#ifndef DWU_USER_ABI_H
#define DWU_USER_ABI_H

#include "dwarf/abi.h"

/* Code is handled as a pointer with this many readable bytes on either side. */
#define DWU_CODE_REACH 32

enum dwu_flow {
	DWU_FLOW_NEXT,
	DWU_FLOW_CALL,
	DWU_FLOW_JUMP,
	DWU_FLOW_BRANCH,
	/* Also a jump that is certainly a tail call. */
	DWU_FLOW_RETURN,
	/* A tail call or a switch. Its effects are those of a return. */
	DWU_FLOW_INDIRECT,
	DWU_FLOW_STOP,
};

enum dwu_effect_kind {
	/* reg = base + offset */
	DWU_MOVES,
	/* reg = [base + offset], and the reverse */
	DWU_LOADS,
	DWU_STORES,
	DWU_LOSES,
};

struct dwu_effect {
	u8 kind;
	u8 reg;
	u8 base;
	s32 offset;
};

/* What an instruction does to a frame. A jump goes @distance from its first byte. */
struct dwu_instruction {
	u8 size;
	u8 flow;
	u8 nr_effects;
	s64 distance;
	struct dwu_effect effects[3];
};

static inline void dwu_add_effect(struct dwu_instruction *instruction, enum dwu_effect_kind kind,
				  u8 reg, u8 base, s32 offset)
{
	instruction->effects[instruction->nr_effects++] =
		(struct dwu_effect){ kind, reg, base, offset };
}

/* Code that ends a signal handler: it loads a number, and at @syscall calls the kernel. */
struct dwu_restorer {
	const char *code;
	u8 syscall;
	u8 size;
};

/**
 * struct dwu_user_abi - the user side of an architecture
 * @base: the calling convention
 * @pc_reg: the DWARF number of the pc, in expressions
 * @red_zone: how many bytes below the stack pointer are safe from signals
 * @shortest_call: the sizes that a call can have, less its prefixes
 * @longest_call: likewise
 * @restorers: up to one of size zero
 * @signal_regs: where a signal frame keeps each register, from sp at the restorer; or 0
 * @signal_pc: the same for the pc
 * @decode: fill in the zeroed @instruction from @code
 */
struct dwu_user_abi {
	const struct dwu_abi *base;
	u8 pc_reg;
	u8 red_zone;
	u8 shortest_call;
	u8 longest_call;
	struct dwu_restorer restorers[3];
	u16 signal_regs[DWU_NR_REGS];
	u16 signal_pc;
	void (*decode)(const u8 *code, struct dwu_instruction *instruction);
};

extern const struct dwu_user_abi dwu_user_abi_x86_64;
extern const struct dwu_user_abi dwu_user_abi_arm64;

void dwu_x86_decode(const u8 *code, struct dwu_instruction *instruction);
void dwu_arm64_decode(const u8 *code, struct dwu_instruction *instruction);

#endif /* DWU_USER_ABI_H */
