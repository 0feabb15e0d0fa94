// SPDX-License-Identifier: GPL-2.0-only
/* The contexts in which an action can run. */

#include <linux/ftrace.h>
#include <linux/interrupt.h>
#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/smp.h>
#include <asm/irq_regs.h>
#ifdef CONFIG_X86
#include <asm/apic.h>
#include <asm/nmi.h>
#endif

#include "../compat.h"
#include "victim.h"

/* A spinner waits in spin_leaf(), with @waiting set, until @done is. */
struct spinner {
	bool waiting;
	bool done;
};

enum masking { MASK_NOTHING, MASK_PREEMPTION, MASK_INTERRUPTS };

static struct request pending;
static struct spinner task_spinner, softirq_spinner;

static FRAME void spin_leaf(struct spinner *spinner)
{
	WRITE_ONCE(spinner->waiting, true);
	while (!READ_ONCE(spinner->done))
		barrier();
}

static FRAME void spin_caller(struct spinner *spinner)
{
	spin_leaf(spinner);
	no_tail_call();
}

static int from_task(const struct request *request)
{
	run_action(request);
	no_tail_call();
	return 0;
}

static int thread_main(void *request)
{
	return from_task(request);
}

static int from_kthread(const struct request *request)
{
	struct task_struct *thread;

	pending = *request;
	thread = kthread_create(thread_main, &pending, "victim");
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	get_task_struct(thread);
	wake_up_process(thread);
	while (!READ_ONCE(thread->exit_state))
		schedule_timeout_uninterruptible(1);
	put_task_struct(thread);
	return 0;
}

/*
 * A thread spins on CPU 1. We, on CPU 0, interrupt it with @poke once it is in
 * the leaf. Other interrupts can be under way then, so handlers check what
 * they hit, and we poke until one has acted.
 */
static int spinning_thread(void *argument)
{
	enum masking masking = (long)argument;

	if (masking == MASK_INTERRUPTS)
		local_irq_disable();
	if (masking != MASK_NOTHING)
		preempt_disable();
	spin_caller(&task_spinner);
	if (masking != MASK_NOTHING)
		preempt_enable();
	if (masking == MASK_INTERRUPTS)
		local_irq_enable();
	while (!kthread_should_stop())
		schedule_timeout_interruptible(1);
	return 0;
}

static int interrupt_spinner(const struct request *request, void (*poke)(void), long masking)
{
	struct task_struct *thread = kthread_create(spinning_thread, (void *)masking, "victim");

	if (IS_ERR(thread))
		return PTR_ERR(thread);
	pending = *request;
	task_spinner = (struct spinner){};
	softirq_spinner = (struct spinner){};
	set_cpus_allowed_ptr(current, cpumask_of(0));
	kthread_bind(thread, 1);
	wake_up_process(thread);
	while (!READ_ONCE(task_spinner.done)) {
		if (READ_ONCE(task_spinner.waiting))
			poke();
		schedule_timeout_uninterruptible(2);
	}
	return kthread_stop(thread);
}

static bool hit_leaf(struct pt_regs *regs)
{
	return regs && instruction_pointer(regs) - (unsigned long)spin_leaf < 48 &&
	       !READ_ONCE(task_spinner.done);
}

static void finish(void)
{
	WRITE_ONCE(softirq_spinner.done, true);
	WRITE_ONCE(task_spinner.done, true);
}

static struct hrtimer timer;
static void (*on_hit)(void);

static enum hrtimer_restart on_timer(struct hrtimer *unused)
{
	if (hit_leaf(get_irq_regs()))
		on_hit();
	no_tail_call();
	return HRTIMER_NORESTART;
}

static void start_timer(void *handler)
{
	on_hit = handler;
	hrtimer_start(&timer, NSEC_PER_MSEC / 10, HRTIMER_MODE_REL_PINNED_HARD);
}

static void act_and_finish(void)
{
	run_action(&pending);
	finish();
}

static void poke_interrupt(void)
{
	smp_call_function_single(1, start_timer, act_and_finish, true);
}

static int from_irq(const struct request *request)
{
	return interrupt_spinner(request, poke_interrupt, MASK_PREEMPTION);
}

static void on_tasklet(struct tasklet_struct *unused)
{
	act_and_finish();
}

static void on_spinning_tasklet(struct tasklet_struct *unused)
{
	spin_caller(&softirq_spinner);
	no_tail_call();
}

static DECLARE_TASKLET(acting_tasklet, on_tasklet);
static DECLARE_TASKLET(spinning_tasklet, on_spinning_tasklet);

static void raise_acting(void)
{
	if (!in_serving_softirq())
		tasklet_schedule(&acting_tasklet);
}

static void raise_spinning(void)
{
	if (!in_serving_softirq())
		tasklet_schedule(&spinning_tasklet);
}

static void poke_softirq(void)
{
	smp_call_function_single(1, start_timer, raise_acting, true);
}

static int from_softirq(const struct request *request)
{
	return interrupt_spinner(request, poke_softirq, MASK_PREEMPTION);
}

static void poke_nested(void)
{
	if (READ_ONCE(softirq_spinner.waiting))
		poke_interrupt();
	else
		smp_call_function_single(1, start_timer, raise_spinning, true);
}

/* An interrupt, in a softirq that runs at the end of another. */
static int from_nested(const struct request *request)
{
	return interrupt_spinner(request, poke_nested, MASK_PREEMPTION);
}

/* A softirq that the task itself runs, on the interrupt stack. */
static int from_bh_enable(const struct request *request)
{
	pending = *request;
	local_bh_disable();
	tasklet_schedule(&acting_tasklet);
	local_bh_enable();
	return 0;
}

#ifdef CONFIG_X86
static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	if (hit_leaf(regs))
		act_and_finish();
	return NMI_HANDLED;
}

static void poke_nmi(void)
{
	apic->send_IPI_mask(cpumask_of(1), NMI_VECTOR);
}

static int from_nmi(const struct request *request)
{
	/* It stays, since an NMI may still be on its way. */
	static bool registered;

	if (!registered)
		registered = !register_nmi_handler(NMI_LOCAL, on_nmi, 0, "victim");
	return interrupt_spinner(request, poke_nmi, MASK_INTERRUPTS);
}
#endif

/* These just spin, for a watchdog or sysrq to find. */
static void poke_nothing(void)
{
	pr_info_once("spinning\n");
}

static int from_nowhere_preemptible(const struct request *request)
{
	return interrupt_spinner(request, poke_nothing, MASK_NOTHING);
}

static int from_nowhere(const struct request *request)
{
	return interrupt_spinner(request, poke_nothing, MASK_PREEMPTION);
}

static int from_nowhere_masked(const struct request *request)
{
	return interrupt_spinner(request, poke_nothing, MASK_INTERRUPTS);
}

/* Lets the spinner go, and does not act. */
static int from_release(const struct request *request)
{
	finish();
	return 0;
}

static void meet_and_act(void *arrived)
{
	atomic_inc(arrived);
	while (atomic_read(arrived) < num_online_cpus())
		cpu_relax();
	pending.action();
	no_tail_call();
}

static int from_all_cpus(const struct request *request)
{
	atomic_t arrived = ATOMIC_INIT(0);

	pending = *request;
	on_each_cpu(meet_and_act, &arrived, true);
	return 0;
}

/* Something to put a probe on. Its plain stores can be replaced by a jump. */
static FRAME void probed(long *values)
{
	WRITE_ONCE(values[0], 1);
	WRITE_ONCE(values[1], 2);
	WRITE_ONCE(values[2], 3);
}

static FRAME void probed_caller(void)
{
	long values[3];

	probed(values);
	barrier_data(values);
}

static int from_probed(const struct request *request)
{
	probed_caller();
	no_tail_call();
	return 0;
}

/* The next two act once, when something later calls the symbol. */
static atomic_t armed;

static int on_kprobe(struct kprobe *probe, struct pt_regs *regs)
{
	if (atomic_xchg(&armed, 0))
		run_action(&pending);
	return 0;
}

static struct kprobe probe = { .pre_handler = on_kprobe };

/* The symbol may be followed by +OFFSET. */
static int from_kprobe(const struct request *request)
{
	static char name[64];
	char *offset = name;

	strscpy(name, request->symbol, sizeof(name));
	probe.symbol_name = strsep(&offset, "+");
	if (offset && kstrtouint(offset, 0, &probe.offset))
		return -EINVAL;
	pending = *request;
	atomic_set(&armed, 1);
	return register_kprobe(&probe);
}

static void notrace on_ftrace(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			      struct ftrace_regs *regs)
{
	if (atomic_xchg(&armed, 0))
		run_action(&pending);
	no_tail_call();
}

static struct ftrace_ops tracer = { .func = on_ftrace };

static int from_ftrace(const struct request *request)
{
	pending = *request;
	atomic_set(&armed, 1);
	return ftrace_set_filter(&tracer, (char *)request->symbol, strlen(request->symbol), 1) ?:
	       register_ftrace_function(&tracer);
}

void begin_contexts(void)
{
	setup_hrtimer(&timer, on_timer, HRTIMER_MODE_REL_PINNED_HARD);
}

void end_contexts(void)
{
	hrtimer_cancel(&timer);
	if (probe.addr)
		unregister_kprobe(&probe);
	if (tracer.flags & FTRACE_OPS_FL_ENABLED)
		unregister_ftrace_function(&tracer);
}

#define CONTEXT(name) { #name, from_##name }

int (*find_context(const char *name))(const struct request *request)
{
	static const struct {
		const char *name;
		int (*context)(const struct request *request);
	} contexts[] = {
		CONTEXT(task), CONTEXT(kthread), CONTEXT(irq), CONTEXT(softirq),
		CONTEXT(nested), CONTEXT(bh_enable), CONTEXT(nowhere), CONTEXT(nowhere_masked),
		CONTEXT(nowhere_preemptible), CONTEXT(all_cpus), CONTEXT(probed), CONTEXT(kprobe),
		CONTEXT(ftrace), CONTEXT(release),
#ifdef CONFIG_X86
		CONTEXT(nmi),
#endif
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(contexts); i++)
		if (!strcmp(contexts[i].name, name))
			return contexts[i].context;
	return NULL;
}
