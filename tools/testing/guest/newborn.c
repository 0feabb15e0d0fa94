// SPDX-License-Identifier: GPL-2.0-only
/* Has the kernel dump all tasks while its child has yet to run. Start it on one CPU. */

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

int main(void)
{
	const struct sched_param priority = { .sched_priority = 1 };
	int trigger = open("/proc/sysrq-trigger", O_WRONLY);

	if (sched_setscheduler(0, SCHED_FIFO, &priority))
		return 1;
	return fork() && write(trigger, "t", 1) != 1;
}
