// SPDX-License-Identifier: GPL-2.0-only
/* A cross-call that can be withdrawn. smp_call_function_single() would spin for ever. */

#include <linux/completion.h>
#include <linux/percpu.h>
#include <linux/rcupdate.h>
#include <linux/sched.h>

#include "proc/visit.h"

#define PATIENCE (2 * HZ)

struct visit {
	smp_call_func_t function;
	void *argument;
	struct completion done;
};

/* Whoever takes @waiting out owns it. A @call that finds nothing there does nothing. */
struct door {
	call_single_data_t call;
	struct visit *waiting;
};

static DEFINE_PER_CPU(struct door, doors);

static void answer(void *argument)
{
	struct door *door = argument;
	struct visit *visit = xchg(&door->waiting, NULL);

	if (visit) {
		visit->function(visit->argument);
		complete(&visit->done);
	}
}

int dwu_visit(unsigned int cpu, smp_call_func_t function, void *argument)
{
	struct visit visit = { function, argument, COMPLETION_INITIALIZER_ONSTACK(visit.done) };
	struct door *door = per_cpu_ptr(&doors, cpu);
	long left = -EAGAIN;

	if (cmpxchg(&door->waiting, NULL, &visit)) {
		schedule_timeout_killable(1);
		return -EAGAIN;
	}
	/* -EBUSY means that an earlier call is still to be answered, which will serve. */
	if (smp_call_function_single_async(cpu, &door->call) != -ENXIO)
		left = wait_for_completion_killable_timeout(&visit.done, PATIENCE);
	if (left > 0)
		return 0;
	if (cmpxchg(&door->waiting, &visit, NULL) == &visit)
		return left == -ERESTARTSYS ? -EINTR : left ?: -ETIMEDOUT;
	wait_for_completion(&visit.done);
	return 0;
}

int dwu_visits_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		INIT_CSD(&per_cpu(doors, cpu).call, answer, per_cpu_ptr(&doors, cpu));
	return 0;
}

static void nothing(void *unused)
{
}

/* A withdrawn call may still be on its way. Ours can overtake it, but only within an interrupt. */
void dwu_visits_exit(void)
{
	on_each_cpu(nothing, NULL, true);
	synchronize_rcu();
}
