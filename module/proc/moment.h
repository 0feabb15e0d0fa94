/* SPDX-License-Identifier: GPL-2.0-only */
/* Any thread as it was at one moment, whether it sleeps or runs. */
#ifndef DWU_MOMENT_H
#define DWU_MOMENT_H

#include "trace/trace.h"
#include "user/snapshot.h"

#define DWU_MOMENT_BLOCKS 64

/**
 * struct dwu_moment - too large for the stack
 * @task: the thread
 * @state: its letter, as in /proc/PID/status
 * @in_user_space: it was running there, so that @trace means nothing
 * @trace: its kernel frames; they stop with DWU_STOP_RUNNING if it could not be caught
 * @has_user_side: @snapshot is filled in
 * @snapshot: the caller sets its @mm, which may be NULL, and its @missed
 * @walker: scratch space
 * @blocks: room for @snapshot
 */
struct dwu_moment {
	struct task_struct *task;
	char state;
	bool in_user_space;
	struct dwu_trace trace;
	bool has_user_side;
	struct dwu_snapshot snapshot;
	struct dwu_walker walker;
	struct dwu_stack_block blocks[DWU_MOMENT_BLOCKS];
};

/* May sleep, for a bounded time. */
void dwu_moment_take(struct dwu_moment *moment, struct task_struct *task);

#endif /* DWU_MOMENT_H */
