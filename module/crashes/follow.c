// SPDX-License-Identifier: GPL-2.0-only
/* The crash takes a snapshot and rings for a worker, which does all the interpreting. */

#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/ratelimit.h>
#include <linux/sched/mm.h>
#include <linux/seq_file.h>

#include "crashes/follow.h"
#include "crashes/ring.h"
#include "params.h"
#include "report/escape.h"
#include "report/user.h"
#include "user/tracer.h"

/* So that a flood of WARNs leaves room for an Oops. */
#define WARN_SLOTS	2
#define SLOTS		(WARN_SLOTS + 4)
#define SLOT_BLOCKS	16

#define QUIET_MS	50
#define MAX_WAITS	20
#define MAX_KEPT_TEXT	SZ_256K

struct slot {
	unsigned long number;
	pid_t thread;
	char comm[TASK_COMM_LEN];
	struct dwu_snapshot snapshot;
};

struct scratch {
	struct dwu_user_tracer tracer;
	struct dwu_report report;
	struct seq_file text;
	char buffer[MAX_KEPT_TEXT];
};

static struct slot slots[SLOTS];
static struct dwu_stack_block *blocks;
static unsigned long taken, filled;
static atomic_long_t left_out;
static struct ratelimit_state warn_limit;

static void keep_text(struct scratch *scratch, unsigned long number)
{
	struct seq_file *text = &scratch->text;
	struct dwu_crash_notes *notes;

	*text = (struct seq_file){ .buf = scratch->buffer, .size = sizeof(scratch->buffer) };
	scratch->report.file = text;
	scratch->report.budget = 0;
	dwu_report_user(&scratch->report, &scratch->tracer.trace);
	dwu_crashes_lock();
	notes = dwu_crashes_notes(number);
	if (notes && !seq_has_overflowed(text))
		notes->user_frames = kmemdup_nul(text->buf, text->count, GFP_KERNEL | __GFP_NOWARN);
	dwu_crashes_unlock();
}

/* Our lines must not land in the middle of this report, or of the next one of a burst. */
static void wait_for_quiet(void)
{
	unsigned long latest;
	unsigned int waits = 0;

	do {
		latest = dwu_crashes_latest();
		msleep(QUIET_MS);
	} while ((dwu_crashes_latest() != latest || oops_in_progress) && ++waits < MAX_WAITS);
}

static void log_frames(struct scratch *scratch, const struct slot *slot)
{
	char comm[DWU_ESCAPED_COMM];
	unsigned long skipped;

	wait_for_quiet();
	skipped = atomic_long_xchg(&left_out, 0);
	if (skipped)
		pr_warn("crashes came too fast; %lu have no user frames\n", skipped);
	pr_warn("crash %lu was in thread %d \"%s\"\n", slot->number, slot->thread,
		dwu_escape(comm, sizeof(comm), slot->comm, "\""));
	scratch->report.file = NULL;
	scratch->report.level = KERN_WARNING;
	scratch->report.budget = DWU_USER_LOG_BUDGET;
	dwu_report_user(&scratch->report, &scratch->tracer.trace);
}

static void report(struct slot *slot)
{
	struct scratch *scratch = dwu_alloc(1, sizeof(*scratch));

	if (!scratch) {
		pr_warn("no memory for the user frames of crash %lu\n", slot->number);
		return;
	}
	dwu_user_tracer_init(&scratch->tracer);
	dwu_user_trace_take(&scratch->tracer, &slot->snapshot);
	keep_text(scratch, slot->number);
	log_frames(scratch, slot);
	dwu_user_tracer_destroy(&scratch->tracer);
	kvfree(scratch);
}

static void report_filled(struct work_struct *work)
{
	unsigned int i;

	for (i = 0; i < SLOTS; i++) {
		if (!test_and_clear_bit(i, &filled))
			continue;
		dwu_snapshot_put_pages(&slots[i].snapshot);
		report(&slots[i]);
		/* If the crash has left the lock held, the last user would hang on it. */
		mmput_async(slots[i].snapshot.mm);
		clear_bit_unlock(i, &taken);
	}
}

static DECLARE_WORK(worker, report_filled);

static void wake_worker(struct irq_work *work)
{
	queue_work(system_long_wq, &worker);
}

/* Waking anyone takes locks, which the crash may hold. */
static DEFINE_IRQ_WORK(bell, wake_worker);

static int take_slot(bool is_oops)
{
	int i;

	if (!is_oops && !__ratelimit(&warn_limit))
		return -EBUSY;
	for (i = is_oops ? WARN_SLOTS : 0; i < (is_oops ? SLOTS : WARN_SLOTS); i++)
		if (!test_and_set_bit_lock(i, &taken))
			return i;
	return -EBUSY;
}

void dwu_follow_crash(unsigned long number, bool is_oops, bool may_run_on)
{
	struct slot *slot;
	int index;

	if (!dwu_param_user() || !in_task() || !current->mm || current->flags & PF_KTHREAD)
		return;
	index = take_slot(is_oops);
	if (index < 0)
		return atomic_long_inc(&left_out);
	slot = &slots[index];
	slot->snapshot.mm = current->mm;
	slot->snapshot.missed = 0;
	slot->snapshot.stillness = DWU_STILL;
	if (!dwu_snapshot_start(&slot->snapshot, current))
		return clear_bit_unlock(index, &taken);
	if (may_run_on)
		dwu_snapshot_copy_current(&slot->snapshot, SLOT_BLOCKS);
	mmget(current->mm);
	slot->number = number;
	slot->thread = task_pid_nr(current);
	memcpy(slot->comm, current->comm, sizeof(slot->comm) - 1);
	/* Pairs with test_and_clear_bit() in the worker. */
	smp_mb__before_atomic();
	set_bit(index, &filled);
	irq_work_queue(&bell);
}

size_t dwu_follow_bytes(void)
{
	return SLOTS * SLOT_BLOCKS * sizeof(*blocks);
}

int dwu_follow_init(void)
{
	unsigned int i;

	ratelimit_state_init(&warn_limit, 10 * HZ, 5);
	/* It would print from the crash path. */
	ratelimit_set_flags(&warn_limit, RATELIMIT_MSG_ON_RELEASE);
	blocks = dwu_alloc(1, dwu_follow_bytes());
	if (!blocks)
		return -ENOMEM;
	for (i = 0; i < SLOTS; i++) {
		slots[i].snapshot.blocks = &blocks[i * SLOT_BLOCKS];
		slots[i].snapshot.capacity = SLOT_BLOCKS;
	}
	return 0;
}

void dwu_follow_exit(void)
{
	irq_work_sync(&bell);
	flush_work(&worker);
	kvfree(blocks);
}
