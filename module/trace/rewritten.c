// SPDX-License-Identifier: GPL-2.0-only
/*
 * Reads the records that tracers keep in a task, as their own look-ups are not
 * exported. Another task may be freeing them, so no read is trusted.
 *
 * A tail call or a second probe makes more records for the same key, which
 * hold a trampoline. So the oldest one counts.
 */

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/uaccess.h>

#include "trace/arch.h"
#include "trace/rewritten.h"

/* More calls than this do not fit on a stack. */
#define MAX_RECORDS (THREAD_SIZE / 16)

#ifdef CONFIG_FUNCTION_GRAPH_TRACER
/* Where records vary in size, the low bits of each one's last word say how far back it starts. */
#define RECORD_DISTANCE GENMASK(9, 0)

static u64 from_graph_tracer(struct task_struct *task, u64 key)
{
	const bool in_words = sizeof(*task->ret_stack) == sizeof(long);
	typeof(task->ret_stack) records = READ_ONCE(task->ret_stack);
	long next = READ_ONCE(task->curr_ret_stack) + !in_words;
	struct ftrace_ret_stack record;
	unsigned long last_word = 0;
	u64 found = 0;

	while (records && next > 0 && next <= MAX_RECORDS) {
		if (in_words && copy_from_kernel_nofault(&last_word, records + next - 1,
							 sizeof(last_word)))
			break;
		next -= 1 + (last_word & RECORD_DISTANCE);
		if (next < 0 || copy_from_kernel_nofault(&record, records + next, sizeof(record)))
			break;
		if ((u64)record.retp == key)
			found = record.ret;
	}
	return found;
}
#else
static u64 from_graph_tracer(struct task_struct *task, u64 key)
{
	return 0;
}
#endif

#if defined(CONFIG_RETHOOK)
#define PROBE_RECORD	struct rethook_node
#define PROBE_RECORDS	rethooks
#define PROBE_KEY	frame
#elif defined(CONFIG_KRETPROBES)
#define PROBE_RECORD	struct kretprobe_instance
#define PROBE_RECORDS	kretprobe_instances
#define PROBE_KEY	fp
#endif

static u64 from_return_probes(struct task_struct *task, u64 key)
{
	u64 found = 0;
#ifdef PROBE_RECORD
	struct llist_node *node = READ_ONCE(task->PROBE_RECORDS.first);
	PROBE_RECORD record;
	unsigned int count;

	for (count = 0; node && count < MAX_RECORDS; count++, node = record.llist.next) {
		if (get_kernel_nofault(record, container_of(node, PROBE_RECORD, llist)))
			break;
		if ((u64)record.PROBE_KEY == key)
			found = (u64)record.ret_addr;
	}
#endif
	return found;
}

u64 dwu_rewritten_address(struct dwu_walker *walker, u64 key)
{
	u64 graph, probe;

	if (!walker->traced)
		return 0;
	graph = dwu_arch_strip(from_graph_tracer(walker->task, key));
	probe = dwu_arch_strip(from_return_probes(walker->task, key));
	/* With both, whichever came second saved the first one's trampoline. */
	if (graph && probe)
		return dwu_arch_follows_call(walker, graph) ? graph : probe;
	return graph ?: probe;
}

/*
 * No call comes before a trampoline. Any other address is true, though a record
 * has its key: one outlives an Oops, and arm64's trampoline shares it.
 */
u64 dwu_true_return_address(struct dwu_walker *walker, u64 pc, u64 key)
{
	u64 rewritten = dwu_rewritten_address(walker, key);

	pc = dwu_arch_strip(pc);
	return rewritten && !dwu_arch_follows_call(walker, pc) ? rewritten : pc;
}
