/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine as one frame sees it: registers by DWARF number, and memory. */
#ifndef DWU_REGS_H
#define DWU_REGS_H

#include "portable.h"

/* The general registers of either architecture. Rules for others are parsed and dropped. */
#define DWU_NR_REGS 32

/**
 * struct dwu_regs - the registers of one frame
 * @value: by DWARF number; meaningful only where @known
 * @pc: where the frame stands
 * @known: a bit for each valid entry of @value
 * @interrupted: @pc is the next instruction to run, and not a return address
 */
struct dwu_regs {
	u64 value[DWU_NR_REGS];
	u64 pc;
	u32 known;
	bool interrupted;
};

/* @read fetches eight bytes, or returns false if they are not the walk's to read. */
struct dwu_memory {
	bool (*read)(const struct dwu_memory *memory, u64 address, u64 *value);
};

static inline bool dwu_reg_known(const struct dwu_regs *regs, u64 reg)
{
	return reg < DWU_NR_REGS && (regs->known & BIT(reg));
}

static inline void dwu_reg_set(struct dwu_regs *regs, unsigned int reg, u64 value)
{
	regs->value[reg] = value;
	regs->known |= BIT(reg);
}

/*
 * The address that describes a frame. A return address may already belong to
 * the next row, line or function, so it is looked up inside the call.
 */
static inline u64 dwu_lookup_pc(u64 pc, bool interrupted)
{
	return interrupted ? pc : pc - 1;
}

#endif /* DWU_REGS_H */
