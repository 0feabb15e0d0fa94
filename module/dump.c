// SPDX-License-Identifier: GPL-2.0-only
/* The crash path's way in: it guards against re-entry, and lends out the scratch space. */

#include <linux/jiffies.h>
#include <linux/percpu.h>
#include <linux/rcupdate.h>

#include "crashes/ring.h"
#include "dump.h"
#include "params.h"
#include "report/report.h"
#include "trace/stacks.h"

/* How many CPUs can dump at once. For any more, the kernel prints its own trace. */
#define MAX_SCRATCHES 16U

/*
 * We print from further down the stack than the kernel would. That must not be
 * what overflows it. Sanitizers make frames larger, but not arm64's overflow stack.
 */
#define HEADROOM (IS_ENABLED(CONFIG_KASAN) || IS_ENABLED(CONFIG_KMSAN) ? 5120 : 2304)

/* sysrq-t prints every task. Detail beyond this would push the first ones out of the log. */
#define OTHER_TASKS_BUDGET SZ_32K

struct scratch {
	struct dwu_walker walker;
	struct dwu_trace trace;
	struct dwu_report report;
};

static struct scratch *scratches;
static unsigned int nr_scratches;
static unsigned long scratches_taken;

/* If we crash ourselves this stays set, and the CPU is left to the kernel for good. */
static DEFINE_PER_CPU(int, depth);
static atomic_long_t declined;

/* Of the latest trace in the log, and of its burst. A race between CPUs only misjudges a budget. */
static size_t last_bytes, other_tasks_bytes;
static unsigned long last_jiffies;

int dwu_dump_init(void)
{
	nr_scratches = min(num_possible_cpus(), MAX_SCRATCHES);
	scratches = dwu_alloc(nr_scratches, sizeof(*scratches));
	return scratches ? 0 : -ENOMEM;
}

void dwu_dump_exit(void)
{
	kvfree(scratches);
}

static struct scratch *take_scratch(void)
{
	unsigned int i;

	for (i = 0; i < nr_scratches; i++)
		if (!test_and_set_bit_lock(i, &scratches_taken))
			return &scratches[i];
	return NULL;
}

static bool has_headroom(struct dwu_stack *stacks)
{
	u64 sp = current_stack_pointer;
	unsigned int i;

	dwu_stacks_of(current, stacks);
	for (i = 0; i < DWU_MAX_STACKS; i++)
		if (sp >= stacks[i].low + HEADROOM && sp < stacks[i].high)
			return true;
	return false;
}

/* However little this is, a trace that replaces the kernel's keeps all its frames. */
static size_t budget_for(const struct dwu_origin *origin, bool replaces)
{
	/* When both are printed they share the room. */
	size_t budget = replaces ? DWU_LOG_BUDGET : DWU_LOG_BUDGET * 2 / 3;

	if (!time_before(jiffies, last_jiffies + 10 * HZ)) {
		last_bytes = 0;
		other_tasks_bytes = 0;
	}
	if (origin->task != current && other_tasks_bytes > OTHER_TASKS_BUDGET)
		return 1;
	/* So does the trace of a panic with that of the warning which has just caused it. */
	if (oops_in_progress && !origin->regs)
		return budget - min(last_bytes, budget - 1);
	return budget;
}

static bool walk_and_print(struct scratch *scratch, const struct dwu_origin *origin,
			   const char *level, bool may_replace)
{
	struct dwu_report *report = &scratch->report;
	bool replaces;

	dwu_trace_take(&scratch->trace, &scratch->walker, origin);
	replaces = may_replace && scratch->trace.stop == DWU_COMPLETE && !dwu_param_stock_always();

	report->trace = &scratch->trace;
	report->level = level;
	report->second_copy = !replaces;
	report->budget = budget_for(origin, replaces);
	report->registers = true;
	/* The kernel has just printed these registers raw. */
	report->raw_values = origin->regs;
	dwu_report_print(report);
	last_bytes = report->used;
	if (origin->task != current && replaces)
		other_tasks_bytes += report->used;
	last_jiffies = jiffies;
	return replaces;
}

bool dwu_dump(const struct dwu_origin *origin, const char *level, bool may_replace)
{
	struct scratch *scratch = NULL;
	bool replaced = false;

	rcu_read_lock_sched_notrace();
	/* Where RCU is not watching, a module's table could be freed under us. */
	if (this_cpu_inc_return(depth) == 1 && rcu_is_watching())
		scratch = take_scratch();
	if (scratch && has_headroom(scratch->walker.walk.stacks)) {
		replaced = walk_and_print(scratch, origin, level, may_replace);
		dwu_crashes_record(&scratch->trace, origin);
	} else {
		atomic_long_inc(&declined);
	}
	if (scratch)
		clear_bit_unlock(scratch - scratches, &scratches_taken);
	this_cpu_dec(depth);
	rcu_read_unlock_sched_notrace();
	return replaced;
}

size_t dwu_dump_bytes(void)
{
	return nr_scratches * sizeof(*scratches);
}

unsigned long dwu_dump_declined(void)
{
	return atomic_long_read(&declined);
}
