// SPDX-License-Identifier: GPL-2.0-only
/* The frames that the kernel vouches for: its chain of frame records, whose walker is private. */

#include "internal.h"
#include "trace/rewritten.h"

struct record {
	u64 fp;
	u64 pc;
};

static bool read_record(struct dwu_walk *walk, u64 address, struct record *record)
{
	u64 regs = address - DWU_ARM64_ENTRY_RECORD;

	if (!dwu_walk_copy(walk, address, record, sizeof(*record)))
		return false;
	/* From 6.13 an exception leaves its record empty. */
	if (!record->fp && !record->pc &&
	    !(dwu_walk_read(walk, regs + offsetof(struct pt_regs, regs[DWU_ARM64_FP]),
			    &record->fp) &&
	      dwu_walk_read(walk, regs + offsetof(struct pt_regs, pc), &record->pc)))
		return false;
	return dwu_walk_reach(walk, address + sizeof(*record));
}

void dwu_arch_confirm(struct dwu_walker *walker, const struct dwu_origin *origin,
		      struct dwu_confirmation *confirmation)
{
	struct record record = { confirmation->trace->states[0].regs.value[DWU_ARM64_FP] };
	struct dwu_walk *walk = &walker->walk;

	dwu_stacks_of(origin->task, walk->stacks);
	walk->step.regs.value[DWU_ARM64_SP] = record.fp;
	dwu_walk_start(walk, &dwu_native_abi);
	while (record.fp != dwu_arm64_final_record(origin->task) &&
	       read_record(walk, record.fp, &record))
		if (!dwu_vouch(confirmation,
			       dwu_true_return_address(walker, record.pc, record.fp)))
			return;
}
