/* SPDX-License-Identifier: GPL-2.0-only */
/* Shared by the files of this folder. */
#ifndef DWU_ARM64_INTERNAL_H
#define DWU_ARM64_INTERNAL_H

#include <linux/sched/task_stack.h>

#include "trace/arch.h"
#include "trace/stacks.h"

#define DWU_ARM64_OVERFLOW_STACK DWU_EXCEPTION_STACKS

/* Entry code keeps a frame record inside the registers that it saves. */
#define DWU_ARM64_ENTRY_RECORD offsetof(struct pt_regs, stackframe)

/* Every task's chain of frame records ends here, a kernel thread's too. */
static inline u64 dwu_arm64_final_record(struct task_struct *task)
{
	return (u64)task_pt_regs(task) + DWU_ARM64_ENTRY_RECORD;
}

#endif /* DWU_ARM64_INTERNAL_H */
