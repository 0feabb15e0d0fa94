// SPDX-License-Identifier: GPL-2.0-only
/* Makes the mistake that one of the kernel's checkers reports, in init > chain > the mistake. */

#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/slab.h>

#include "frames.h"

static char *checker = "";
module_param(checker, charp, 0);

static FRAME void offend_kasan(void)
{
	char *bytes = kmalloc(8, GFP_KERNEL);

	if (bytes)
		READ_ONCE(opaque(bytes)[8]);
	kfree(bytes);
	no_tail_call();
}

static FRAME void offend_ubsan(void)
{
	int shifted = 1 << opaque(40);

	barrier_data(&shifted);
	no_tail_call();
}

static FRAME void offend_lockdep(void)
{
	static DEFINE_MUTEX(first);
	static DEFINE_MUTEX(second);

	mutex_lock(&first);
	mutex_lock(&second);
	mutex_unlock(&first);
	mutex_lock(&first);
	mutex_unlock(&first);
	mutex_unlock(&second);
	no_tail_call();
}

static FRAME void chain(void)
{
	if (!strcmp(checker, "kasan"))
		offend_kasan();
	else if (!strcmp(checker, "ubsan"))
		offend_ubsan();
	else
		offend_lockdep();
	no_tail_call();
}

static int __init reports_init(void)
{
	chain();
	no_tail_call();
	return 0;
}
module_init(reports_init);

MODULE_DESCRIPTION("Has KASAN, UBSAN or lockdep print a report");
MODULE_LICENSE("GPL");
