// SPDX-License-Identifier: GPL-2.0-only
/* A sleeping thread is read where it lies. A running one is interrupted, and reads itself. */

#include <linux/sched/signal.h>

#include "proc/moment.h"
#include "proc/visit.h"
#include "trace/sleep.h"

#define MAX_ATTEMPTS	32
/* How much stack to copy with interrupts off, until a walk has shown that it needs more. */
#define FIRST_BLOCKS	8

/*
 * The trace starts in the handler of our own interrupt. Start it again from what that
 * interrupted. get_irq_regs() would not do, as x86 does not set it for a cross-call.
 */
static void leave_out_interrupt(struct dwu_moment *moment)
{
	struct dwu_trace *trace = &moment->trace;
	struct dwu_origin origin = { .task = current };
	unsigned int i;

	for (i = 0; i < trace->nr_frames && !origin.regs; i++)
		origin.regs = (struct pt_regs *)trace->frames[i].entry_regs;
	if (origin.regs)
		return dwu_trace_take(trace, &moment->walker, &origin);
	moment->in_user_space = trace->user_regs;
}

static void take_user_side(struct dwu_moment *moment, unsigned long switches)
{
	struct dwu_snapshot *snapshot = &moment->snapshot;

	snapshot->task = moment->task;
	snapshot->switches = switches;
	snapshot->stillness = moment->task == current ? DWU_STILL : DWU_ASLEEP;
	snapshot->blocks = moment->blocks;
	snapshot->capacity = DWU_MOMENT_BLOCKS;
	moment->has_user_side = dwu_snapshot_start(snapshot, moment->task);
	if (moment->has_user_side && moment->task == current && in_hardirq()) {
		dwu_snapshot_copy_current(snapshot, snapshot->missed ? DWU_MOMENT_BLOCKS * 3 / 4 :
								       FIRST_BLOCKS);
		dwu_snapshot_put_pages(snapshot);
	}
}

/* Needs preemption off. */
static void take(void *argument)
{
	struct dwu_moment *moment = argument;
	struct dwu_origin origin = { .task = moment->task };
	unsigned long switches = dwu_switches_of(origin.task);

	moment->state = task_state_to_char(origin.task);
	moment->in_user_space = false;
	dwu_trace_take(&moment->trace, &moment->walker, &origin);
	if (origin.task == current && in_hardirq())
		leave_out_interrupt(moment);
	take_user_side(moment, switches);
	/* It may have left its CPU since the walk saw it there. */
	if (origin.task != current &&
	    (moment->trace.stop == DWU_STOP_RUNNING || dwu_has_run(origin.task, switches))) {
		moment->has_user_side = false;
		moment->trace.stop = DWU_STOP_RUNNING;
		moment->trace.nr_frames = 0;
	}
}

void dwu_moment_take(struct dwu_moment *moment, struct task_struct *task)
{
	unsigned int attempt;
	int err = 0;

	moment->task = task;
	rcu_read_lock_sched();
	take(moment);
	rcu_read_unlock_sched();
	/* Even if it has left its CPU by then, it is unlikely to run while we hold that. */
	for (attempt = 0; attempt < MAX_ATTEMPTS && moment->trace.stop == DWU_STOP_RUNNING &&
	     (!err || err == -EAGAIN); attempt++)
		err = dwu_visit(task_cpu(task), take, moment);
}
