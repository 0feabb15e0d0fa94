/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether another task has stayed off its CPU. Nothing that could hold it there is exported. */
#ifndef DWU_SLEEP_H
#define DWU_SLEEP_H

#include <linux/refcount.h>
#include <linux/sched.h>

#include "walk/stop.h"

static inline bool dwu_is_on_cpu(const struct task_struct *task)
{
#ifdef CONFIG_SMP
	/* Pairs with finish_task(): what the task saved when it left its CPU is then visible. */
	return smp_load_acquire(&task->on_cpu);
#else
	return task == current;
#endif
}

static inline unsigned long dwu_switches_of(const struct task_struct *task)
{
	unsigned long switches = READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);

	/* The count rises before on_cpu falls, so it must be read before that is. */
	smp_rmb();
	return switches;
}

/* Whether @task may have changed what was read of it since dwu_switches_of() gave @switches. */
static inline bool dwu_has_run(const struct task_struct *task, unsigned long switches)
{
	/* Its stacks are read before the signs that they have changed. */
	smp_rmb();
	return dwu_is_on_cpu(task) || dwu_switches_of(task) != switches;
}

/*
 * Return DWU_GO_ON if @task is asleep, and set @switches for dwu_has_run(). Its
 * stack cannot be pinned, as put_task_stack() is not exported; but it is freed
 * through RCU or kept for the next fork, so keep preemption off until that check.
 * Documentation/design.rst has the one case in which that is not enough.
 */
static inline enum dwu_stop dwu_may_read_stack(struct task_struct *task, unsigned long *switches)
{
	*switches = dwu_switches_of(task);
	if (dwu_is_on_cpu(task))
		return DWU_STOP_RUNNING;
	if (!refcount_read(&task->stack_refcount) || READ_ONCE(task->__state) == TASK_DEAD)
		return DWU_STOP_NO_STACK;
	return DWU_GO_ON;
}

#endif /* DWU_SLEEP_H */
