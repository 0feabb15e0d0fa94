/* SPDX-License-Identifier: GPL-2.0-only */
/* Return addresses that the graph tracer or a return probe has replaced with its trampoline. */
#ifndef DWU_REWRITTEN_H
#define DWU_REWRITTEN_H

#include <linux/ftrace.h>
#include <linux/sched.h>

#include "trace/walker.h"

static __always_inline bool dwu_may_be_rewritten(const struct task_struct *task)
{
#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	/* Where this counts records and not words, -1 means none. */
	const int fewest = sizeof(*task->ret_stack) == sizeof(long);

	if (unlikely(READ_ONCE(task->ret_stack)) && READ_ONCE(task->curr_ret_stack) >= fewest)
		return true;
#endif
#if defined(CONFIG_RETHOOK)
	return READ_ONCE(task->rethooks.first);
#elif defined(CONFIG_KRETPROBES)
	return READ_ONCE(task->kretprobe_instances.first);
#else
	return false;
#endif
}

/* Return the address that was replaced in the call that the architecture knows by @key, or 0. */
u64 dwu_rewritten_address(struct dwu_walker *walker, u64 key);

/* Return @pc, found as the return address of that call, or what it stands for. */
u64 dwu_true_return_address(struct dwu_walker *walker, u64 pc, u64 key);

#endif /* DWU_REWRITTEN_H */
