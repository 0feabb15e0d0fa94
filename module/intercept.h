/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs a callback on entry to a kernel function, through ftrace. */
#ifndef DWU_INTERCEPT_H
#define DWU_INTERCEPT_H

#include <linux/ftrace.h>

/* Only these let a callback see the arguments and change where the call goes on. */
#if defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS) || defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#define DWU_CAN_INTERCEPT
#endif

struct ftrace_ops;
struct ftrace_regs;

typedef void dwu_callback(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			  struct ftrace_regs *call);

/* @function is NULL unless it is running. */
struct dwu_intercept {
	const char *function;
#ifdef DWU_CAN_INTERCEPT
	struct ftrace_ops ops;
#endif
};

/*
 * @function is one of dwu_landmarks[]. Return 0 or a negative errno: -EOPNOTSUPP
 * without ftrace, -EINVAL if there is no such function to trace, -EBUSY if ftrace
 * is off or another owner @may_skip it too.
 */
int dwu_intercept_start(struct dwu_intercept *intercept, const char *function,
			dwu_callback *callback, bool may_skip);

/* Does nothing if it was not started. No callback runs after it returns. */
void dwu_intercept_stop(struct dwu_intercept *intercept);

/* For callbacks: an argument, counted from 0; and returning to the caller with nothing done. */
void *dwu_call_argument(struct ftrace_regs *call, unsigned int number);
void dwu_call_skip(struct ftrace_regs *call);

#endif /* DWU_INTERCEPT_H */
