// SPDX-License-Identifier: GPL-2.0-only
/*
 * For benchmarks. It times our traces beside the kernel's on whatever stacks
 * pass some busy tracepoints, and prints its figures as it is removed.
 */

#include <dwunwind/stacktrace.h>
#include <linux/module.h>
#include <linux/sched/clock.h>
#include <linux/stacktrace.h>

#include "frames.h"
#include "trace/walker.h"
#include "tracepoints.h"

/* dwu_arch_this_frame() needs it, and it is not exported. */
#include "abi.c"

#define DEEPEST 64

static unsigned long walker_start, walker_next;
module_param(walker_start, ulong, 0);
module_param(walker_next, ulong, 0);
MODULE_PARM_DESC(walker_next, "The address of dwu_walker_next(), which is not exported");

static bool warm;
module_param(warm, bool, 0644);
MODULE_PARM_DESC(warm, "Traces before this is set only fill the caches");

static struct {
	u64 traces, stock, ours;
} by_depth[DEEPEST + 1];
static u64 first_time, cold_steps, cold_time, in_interrupts, in_modules;

/* The time since @start, less what it takes to read the clock. */
static __always_inline u64 since(u64 start)
{
	u64 end = sched_clock();

	return end - start - (sched_clock() - end);
}

/* The walker alone remembers nothing, and restores every callee-saved register. */
static FRAME void time_cold_steps(void)
{
	typeof(dwu_walker_start) *start_walker = (void *)walker_start;
	typeof(dwu_walker_next) *next = (void *)walker_next;
	static struct dwu_walker walker;
	enum dwu_stop stop = DWU_GO_ON;

	dwu_arch_this_frame(&walker.walk.step.regs);
	start_walker(&walker, current);
	while (!stop) {
		bool is_call = walker.rule && !walker.frame.interrupted;
		u64 start = sched_clock(), time;

		stop = next(&walker);
		time = since(start);
		cold_steps += is_call;
		cold_time += is_call ? time : 0;
	}
}

static void time_traces(void *unused)
{
	static unsigned long entries[DEEPEST];
	static unsigned int calls;
	unsigned long flags;
	unsigned int depth, i;
	u64 start, stock, first, ours = 0;

	local_irq_save(flags);
	start = sched_clock();
	stack_trace_save(entries, DEEPEST, 0);
	stock = since(start);
	/* The first time, an interrupted pc or a rare caller may be new. */
	for (i = 0; opaque(i) < 2; i++) {
		first = ours;
		start = sched_clock();
		depth = dwu_stack_trace_save(entries, DEEPEST, 0);
		ours = since(start);
	}
	if (warm) {
		by_depth[depth].traces++;
		by_depth[depth].stock += stock;
		by_depth[depth].ours += ours;
		first_time += first;
		in_interrupts += !in_task();
		for (i = 1; i < depth && abs((long)(entries[i] - (long)sprint_symbol)) < SZ_64M;)
			i++;
		in_modules += i < depth;
		if (++calls % 16 == 0)
			time_cold_steps();
	}
	local_irq_restore(flags);
}

static void *probe_for(const char *name)
{
	static const char *const busy[] = {
		"kmalloc", "kmem_cache_alloc", "mm_page_alloc", "netif_receive_skb", "sched_waking",
		"hrtimer_expire_entry", "block_rq_complete",
	};

	return match_string(busy, ARRAY_SIZE(busy), name) < 0 ? NULL : time_traces;
}

static int __init meter_init(void)
{
	if (!walker_start || !walker_next)
		return -EINVAL;
	for_each_kernel_tracepoint(connect, probe_for);
	return 0;
}

static void __exit meter_exit(void)
{
	unsigned int depth;

	for_each_kernel_tracepoint(disconnect, probe_for);
	tracepoint_synchronize_unregister();
	for (depth = 0; depth < DEEPEST; depth++)
		if (by_depth[depth].traces)
			pr_info("depth=%u traces=%llu stock=%lld ours=%lld\n", depth,
				by_depth[depth].traces, by_depth[depth].stock,
				by_depth[depth].ours);
	pr_info("first_time=%lld cold_steps=%llu cold_time=%lld\n", first_time, cold_steps,
		cold_time);
	pr_info("in_interrupts=%llu in_modules=%llu\n", in_interrupts, in_modules);
}

module_init(meter_init);
module_exit(meter_exit);

MODULE_DESCRIPTION("Measures dwunwind beside the kernel's unwinder");
MODULE_LICENSE("GPL");
