// SPDX-License-Identifier: GPL-2.0-only
/* Does its work while it loads: what its parameters ask for, or else stepping. */

#include <dwunwind/stacktrace.h>
#include <linux/module.h>
#include <linux/ptrace.h>

#include "prover.h"

unsigned long trace_take;
module_param(trace_take, ulong, 0);
MODULE_PARM_DESC(trace_take, "The address of dwu_trace_take(), which is not exported");

static unsigned long samples;
module_param(samples, ulong, 0);

static unsigned long wild_walks;
module_param_named(wild, wild_walks, ulong, 0);

static bool nmi;
module_param(nmi, bool, 0);

static bool ends_alike(const struct snapshot *snapshot, const unsigned long *entries,
		       unsigned int count)
{
	const struct dwu_trace *trace = &snapshot->trace;
	unsigned int wanted = trace->nr_frames - snapshot->first, i;

	if (count == MAX_ENTRIES)
		return true;
	for (i = 1; i <= wanted; i++)
		if (count < i || entries[count - i] != trace->frames[trace->nr_frames - i].pc)
			return false;
	return true;
}

const char *take_snapshot(struct snapshot *snapshot, struct pt_regs *regs)
{
	struct dwu_origin origin = { .task = current };
	struct dwu_trace *trace = &snapshot->trace;
	unsigned int count;

	take_trace(snapshot, &origin);
	for (snapshot->first = 0; snapshot->first < trace->nr_frames; snapshot->first++)
		if (trace->frames[snapshot->first].entry_regs == (u64)regs)
			break;
	if (snapshot->first == trace->nr_frames)
		return "the trace does not reach the interrupted frame";
	if (trace->stop != DWU_COMPLETE)
		return NULL;

	count = dwu_stack_trace_save_regs(regs, snapshot->from_regs, MAX_ENTRIES, 0);
	if (!ends_alike(snapshot, snapshot->from_regs, count) ||
	    count != min_t(unsigned int, trace->nr_frames - snapshot->first, MAX_ENTRIES))
		return "dwu_stack_trace_save_regs() differs";
	count = dwu_stack_trace_save(snapshot->from_here, MAX_ENTRIES, 0);
	/* The trace has one more frame, that of dwu_trace_take(). */
	if (!ends_alike(snapshot, snapshot->from_here, count) ||
	    count != min_t(unsigned int, trace->nr_frames - 1, MAX_ENTRIES))
		return "dwu_stack_trace_save() differs";
	return NULL;
}

void print_snapshot(const struct snapshot *snapshot, const char *why, struct pt_regs *regs)
{
	const struct dwu_trace *trace = &snapshot->trace;
	unsigned int i;

	pr_info("at %pS: %s (stop %u)\n", (void *)instruction_pointer(regs), why, trace->stop);
	for (i = 0; i < trace->nr_frames; i++)
		pr_info("  %s%pS by %u\n", trace->frames[i].guess ? "? " : "",
			(void *)trace->frames[i].pc, trace->frames[i].method);
}

unsigned long function_of(unsigned long address, unsigned long *size)
{
	char symbol[KSYM_SYMBOL_LEN];
	unsigned long offset;

	sprint_symbol(symbol, address);
	if (sscanf(strchrnul(symbol, '+'), "+%lx/%lx", &offset, size) != 2)
		return 0;
	return address - offset;
}

static int __init prover_init(void)
{
	if (!trace_take)
		return -EINVAL;
	if (wild_walks)
		return wild(wild_walks);
	return samples ? sample(samples, nmi) : step();
}

static void __exit prover_exit(void)
{
}

module_init(prover_init);
module_exit(prover_exit);

MODULE_DESCRIPTION("Checks dwunwind at every instruction, and at random ones");
MODULE_LICENSE("GPL");
