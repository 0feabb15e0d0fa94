// SPDX-License-Identifier: GPL-2.0-only
/* The order in which the parts start and stop. */

#include <linux/module.h>

#include "crashes/follow.h"
#include "crashes/ring.h"
#include "dump.h"
#include "hook.h"
#include "objects/objects.h"
#include "proc/proc.h"
#include "proc/visit.h"
#include "trace/save.h"
#include "trace/stacks.h"
#include "user/errand.h"

/* Each needs only those before it. */
static const struct {
	int (*init)(void);
	void (*exit)(void);
} parts[] = {
	{ dwu_stacks_init, dwu_stacks_exit },
	{ dwu_objects_init, dwu_objects_exit },
	{ dwu_crashes_init, dwu_crashes_exit },
	{ dwu_save_init, dwu_save_exit },
	{ dwu_errands_init, dwu_errands_exit },
	{ dwu_follow_init, dwu_follow_exit },
	{ dwu_dump_init, dwu_dump_exit },
	{ dwu_hook_init, dwu_hook_exit },
	{ dwu_visits_init, dwu_visits_exit },
	{ dwu_proc_init, dwu_proc_exit },
};

static void stop_parts(unsigned int count)
{
	while (count--)
		parts[count].exit();
}

static int __init dwu_init(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(parts); i++) {
		int err = parts[i].init();

		if (err) {
			stop_parts(i);
			return err;
		}
	}
	return 0;
}

static void __exit dwu_exit(void)
{
	stop_parts(ARRAY_SIZE(parts));
}

module_init(dwu_init);
module_exit(dwu_exit);

MODULE_DESCRIPTION("Exact kernel stack traces from DWARF");
MODULE_LICENSE("GPL");
MODULE_VERSION(DWU_VERSION);
