// SPDX-License-Identifier: GPL-2.0-only
/* A driver that crashes in its init function, or warns in its exit function. */

#include <linux/module.h>

#include "frames.h"

static bool in_exit;
module_param(in_exit, bool, 0444);

static FRAME void core_leaf(int *target)
{
	WRITE_ONCE(*target, 1);
}

static FRAME void __init init_helper(void)
{
	core_leaf(opaque(UNMAPPED));
	no_tail_call();
}

static int __init bad_init(void)
{
	if (!in_exit)
		init_helper();
	no_tail_call();
	return 0;
}

static FRAME void __exit exit_helper(void)
{
	WARN_ON(opaque(1));
	no_tail_call();
}

static void __exit bad_exit(void)
{
	exit_helper();
	no_tail_call();
}

module_init(bad_init);
module_exit(bad_exit);

MODULE_DESCRIPTION("Crashes in init text");
MODULE_LICENSE("GPL");
