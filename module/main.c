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

#define PART(name) { .init = dwu_##name##_init, .exit = dwu_##name##_exit }

/*
 * Each needs only those before it. Crashes come before objects, so that we never
 * wait to register a module notifier while another of ours is reading files.
 */
static const struct {
	int (*init)(void);
	void (*exit)(void);
} parts[] = {
	PART(stacks), PART(crashes), PART(objects), PART(save), PART(errands), PART(follow),
	PART(dump), PART(hook), PART(visits), PART(proc),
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
