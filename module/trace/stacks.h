/* SPDX-License-Identifier: GPL-2.0-only */
/* The stacks that a walk may read. */
#ifndef DWU_STACKS_H
#define DWU_STACKS_H

#include "walk/walk.h"

struct task_struct;

/* The architecture numbers its other stacks from DWU_EXCEPTION_STACKS. */
enum {
	DWU_TASK_STACK,
	DWU_IRQ_STACK,
	DWU_EXCEPTION_STACKS,
};

int dwu_stacks_init(void);
void dwu_stacks_exit(void);

/* The top of this CPU's interrupt stack, or 0 if it is not known. */
u64 dwu_irq_stack_top(void);

/* Fill in the DWU_MAX_STACKS @stacks of @task. Needs preemption off. */
void dwu_stacks_of(struct task_struct *task, struct dwu_stack *stacks);

#endif /* DWU_STACKS_H */
