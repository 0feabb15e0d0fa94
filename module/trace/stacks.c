// SPDX-License-Identifier: GPL-2.0-only
/* Finds each CPU's interrupt stack, whose address is not exported, by being interrupted. */

#include <linux/cpuhotplug.h>
#include <linux/irq_work.h>
#include <linux/percpu.h>
#include <linux/sched/task_stack.h>

#include "trace/arch.h"
#include "trace/stacks.h"

static DEFINE_PER_CPU(u64, irq_stack_top);
static enum cpuhp_state hotplug_state;

/* So little is on the stack here that its top is the next page boundary. */
static void note_irq_stack(struct irq_work *work)
{
	u64 sp = current_stack_pointer;

	if (DWU_ARCH_IRQ_STACK_IS_PAGED && !object_is_on_stack((void *)sp))
		this_cpu_write(irq_stack_top, ALIGN(sp, PAGE_SIZE));
}

static int on_cpu_online(unsigned int cpu)
{
	struct irq_work work = IRQ_WORK_INIT_HARD(note_irq_stack);

	irq_work_queue(&work);
	irq_work_sync(&work);
	return 0;
}

int dwu_stacks_init(void)
{
	int state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "dwunwind:online", on_cpu_online, NULL);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void dwu_stacks_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
}

u64 dwu_irq_stack_top(void)
{
	return raw_cpu_read(irq_stack_top);
}

void dwu_stacks_of(struct task_struct *task, struct dwu_stack *stacks)
{
	u64 bottom = (u64)READ_ONCE(task->stack), top = dwu_irq_stack_top();

	memset(stacks, 0, DWU_MAX_STACKS * sizeof(*stacks));
	if (bottom)
		stacks[DWU_TASK_STACK] = (struct dwu_stack){ bottom, bottom + THREAD_SIZE };
	if (task != current)
		return;
	if (top)
		stacks[DWU_IRQ_STACK] = (struct dwu_stack){ top - IRQ_STACK_SIZE, top };
	dwu_arch_exception_stacks(stacks);
}
