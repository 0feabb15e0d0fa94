// SPDX-License-Identifier: GPL-2.0-only
/* Writing to the "run" parameter sleeps until a signal comes, and then faults. */

#include <linux/module.h>
#include <linux/sched.h>

#include "mixed.h"

static long rest_by_gcc(void)
{
	return schedule_timeout_interruptible(MAX_SCHEDULE_TIMEOUT) == 0; /* rest_by_gcc */
}

static int run_by_gcc(const char *text, const struct kernel_param *param)
{
	return outer_by_clang(NULL, rest_by_gcc) - 1; /* run_by_gcc */
}

static const struct kernel_param_ops run_ops = { .set = run_by_gcc };
module_param_cb(run, &run_ops, NULL, 0200);

MODULE_DESCRIPTION("Calls between code of two compilers");
MODULE_LICENSE("GPL");
