/* SPDX-License-Identifier: GPL-2.0-only */
/* Any thread as it was at one moment, whether it sleeps or runs. */
#ifndef DWU_MOMENT_H
#define DWU_MOMENT_H

#include "trace/trace.h"

/**
 * struct dwu_moment - too large for the stack
 * @task: the thread
 * @state: its letter, as in /proc/PID/status
 * @in_user_space: it was running there, so that @trace means nothing
 * @trace: its kernel frames; they stop with DWU_STOP_RUNNING if it could not be caught
 * @walker: scratch space
 */
struct dwu_moment {
	struct task_struct *task;
	char state;
	bool in_user_space;
	struct dwu_trace trace;
	struct dwu_walker walker;
};

/* May sleep, for a bounded time. */
void dwu_moment_take(struct dwu_moment *moment, struct task_struct *task);

#endif /* DWU_MOMENT_H */
