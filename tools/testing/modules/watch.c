// SPDX-License-Identifier: GPL-2.0-only
/*
 * For benchmarks, on one CPU: watches stopwatch load dwunwind. As it is removed
 * it prints the most memory that was in use, and when vmlinux's table was ready.
 */

#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/vmstat.h>

#include "tracepoints.h"

static unsigned long free_at_start, least_free;
static u64 start, time_to_table;

static bool is_watched(void)
{
	return in_task() && !time_to_table && !strcmp(current->comm, "stopwatch");
}

/* The last one before the table is finit_module(). */
static void on_system_call(void *unused, struct pt_regs *regs, long number)
{
	if (is_watched())
		start = current->se.sum_exec_runtime;
}

/* Memory counts from the init function on: the kernel has freed its copy of the file by then. */
static void on_init(void *unused, initcall_t function)
{
	free_at_start = global_zone_page_state(NR_FREE_PAGES);
	least_free = free_at_start;
}

/* Each peak is followed by a free. */
static void on_page_free(void *unused, struct page *page, unsigned int order)
{
	if (is_watched())
		least_free = min(least_free, global_zone_page_state(NR_FREE_PAGES));
}

/* dwunwind turns to its hooks once vmlinux's table is ready. The CPU time is right to a tick. */
static int on_first_hook(struct kprobe *probe, struct pt_regs *regs)
{
	if (is_watched())
		time_to_table = current->se.sum_exec_runtime - start;
	return 0;
}

static struct kprobe first_hook = {
	.symbol_name = "ftrace_set_filter_ip",
	.pre_handler = on_first_hook,
};

static void *probe_for(const char *name)
{
	if (!strcmp(name, "sys_enter"))
		return on_system_call;
	if (!strcmp(name, "initcall_start"))
		return on_init;
	return strcmp(name, "mm_page_free") ? NULL : on_page_free;
}

static int __init watch_init(void)
{
	int err = register_kprobe(&first_hook);

	if (!err)
		for_each_kernel_tracepoint(connect, probe_for);
	return err;
}

static void __exit watch_exit(void)
{
	for_each_kernel_tracepoint(disconnect, probe_for);
	tracepoint_synchronize_unregister();
	unregister_kprobe(&first_hook);
	pr_info("most_bytes=%lu time_to_table=%llu\n", (free_at_start - least_free) * PAGE_SIZE,
		time_to_table);
}

module_init(watch_init);
module_exit(watch_exit);

MODULE_DESCRIPTION("Measures the loading of dwunwind");
MODULE_LICENSE("GPL");
