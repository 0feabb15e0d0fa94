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
	raw_spinlock_t call_lock;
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

/* An earlier call may take our visit and let the next visitor in, and calls must not race. */
static bool knock(struct door *door, unsigned int cpu)
{
	int err;

	raw_spin_lock(&door->call_lock);
	err = smp_call_function_single_async(cpu, &door->call);
	raw_spin_unlock(&door->call_lock);
	/* -EBUSY means that an earlier call is still to be answered, which will serve. */
	return err != -ENXIO;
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
	if (knock(door, cpu))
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

	for_each_possible_cpu(cpu) {
		struct door *door = per_cpu_ptr(&doors, cpu);

		raw_spin_lock_init(&door->call_lock);
		INIT_CSD(&door->call, answer, door);
	}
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
