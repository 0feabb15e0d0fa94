/* SPDX-License-Identifier: GPL-2.0-only */
/* The one function that applies a rule, whether it is from CFI or made up for code without. */
#ifndef DWU_APPLY_H
#define DWU_APPLY_H

#include "dwarf/abi.h"
#include "walk/stop.h"

/**
 * struct dwu_step - from a frame to its caller
 * @abi: the architecture
 * @memory: the stack
 * @red_zone: how many bytes below the stack pointer survive an interruption
 * @regs: the frame
 * @cfa: result: the frame's CFA
 * @caller: result: its caller, whose pc may still be signed or rewritten
 */
struct dwu_step {
	const struct dwu_abi *abi;
	struct dwu_memory memory;
	u32 red_zone;
	struct dwu_regs regs;
	u64 cfa;
	struct dwu_regs caller;
};

/* Return DWU_GO_ON with the results set, or why there is no caller. @step->regs is unchanged. */
enum dwu_stop dwu_apply(struct dwu_step *step, const struct dwu_rule *rule);

/* The same by the frame record, which says nothing of the other registers. */
enum dwu_stop dwu_apply_frame_record(struct dwu_step *step);

/*
 * A frame record may have left the stack pointer unknown. Work it out from
 * where @rule, the rule of the frame @regs, keeps its own record. Return false
 * if it keeps none.
 */
bool dwu_sp_from_record(const struct dwu_abi *abi, const struct dwu_rule *rule,
			const struct dwu_regs *regs, u64 *sp);

#endif /* DWU_APPLY_H */
