// SPDX-License-Identifier: GPL-2.0-only
/* The suites run when this module is loaded. */

#include <linux/module.h>

MODULE_DESCRIPTION("KUnit suites for dwunwind's portable code");
MODULE_LICENSE("GPL");
