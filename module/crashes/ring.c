// SPDX-License-Identifier: GPL-2.0-only
/* Writers of the ring are crashing, so they never wait. A reader copies, then checks. */

#include <linux/module.h>
#include <linux/sched/clock.h>

#include "crashes/follow.h"
#include "crashes/ring.h"

static struct dwu_crash *ring;
static unsigned long being_written;
static atomic_long_t latest;

static DEFINE_MUTEX(notes_lock);
static struct dwu_crash_notes all_notes[DWU_KEPT_CRASHES];
static unsigned long code_generation;

static void fill(struct dwu_crash *crash, unsigned long number, const struct dwu_trace *trace,
		 bool is_oops)
{
	WRITE_ONCE(crash->number, 0);
	/* Pairs with still_holds(): the old number goes before the old contents do. */
	smp_wmb();
	crash->is_oops = is_oops;
	crash->cpu = raw_smp_processor_id();
	crash->nanoseconds = local_clock();
	crash->thread = task_pid_nr(current);
	memcpy(crash->comm, current->comm, sizeof(crash->comm) - 1);
	memcpy(&crash->trace, trace, sizeof(*trace));
	crash->trace.of_current = false;
	/* Pairs with find(). */
	smp_store_release(&crash->number, number);
}

void dwu_crashes_record(const struct dwu_trace *trace, const struct dwu_origin *origin)
{
	bool trapped = origin->regs && dwu_arch_at_bug_trap(origin->regs);
	bool is_oops = oops_in_progress;
	unsigned long number;
	unsigned int slot;

	/* Watchdogs and backtraces of all CPUs come with registers too. */
	if (!origin->regs || !(is_oops || trapped))
		return;
	number = atomic_long_inc_return(&latest);
	slot = number % DWU_KEPT_CRASHES;
	if (!test_and_set_bit_lock(slot, &being_written)) {
		fill(&ring[slot], number, trace, is_oops);
		clear_bit_unlock(slot, &being_written);
	}
	/* The Oops may be another CPU's, and this a WARN. */
	dwu_follow_crash(number, is_oops, trapped);
}

unsigned long dwu_crashes_latest(void)
{
	return atomic_long_read(&latest);
}

static const struct dwu_crash *find(unsigned long number)
{
	const struct dwu_crash *crash = &ring[number % DWU_KEPT_CRASHES];

	/* Pairs with fill(). */
	return number && smp_load_acquire(&crash->number) == number ? crash : NULL;
}

static bool still_holds(unsigned long number)
{
	/* Pairs with fill(). */
	smp_rmb();
	return find(number);
}

bool dwu_crashes_get(unsigned long number, struct dwu_crash *crash)
{
	const struct dwu_crash *kept = find(number);

	if (kept)
		memcpy(crash, kept, sizeof(*crash));
	return kept && still_holds(number);
}

void dwu_crashes_lock(void)
{
	mutex_lock(&notes_lock);
}

void dwu_crashes_unlock(void)
{
	mutex_unlock(&notes_lock);
}

static void clear_notes(struct dwu_crash_notes *notes)
{
	dwu_names_clear(&notes->names);
	kfree(notes->user_frames);
	notes->user_frames = NULL;
}

struct dwu_crash_notes *dwu_crashes_notes(unsigned long number)
{
	struct dwu_crash_notes *notes = &all_notes[number % DWU_KEPT_CRASHES];

	lockdep_assert_held(&notes_lock);
	if (notes->number < number) {
		clear_notes(notes);
		notes->number = number;
	}
	return notes->number == number ? notes : NULL;
}

/* If the crash is overwritten meanwhile, the names go to notes that nobody will ask for. */
static void name_departing_frames(unsigned long number, const struct module *mod, bool only_init)
{
	const struct dwu_crash *crash = find(number);
	struct dwu_crash_notes *notes = crash ? dwu_crashes_notes(number) : NULL;
	unsigned int i;

	for (i = 0; notes && i < READ_ONCE(crash->trace.nr_frames); i++) {
		struct dwu_frame frame = crash->trace.frames[i];
		u64 pc = dwu_lookup_pc(frame.pc, frame.interrupted);
		struct dwu_name *name;

		if (only_init ? !within_module_init(pc, mod) : !within_module(pc, mod))
			continue;
		name = dwu_names_learn(&notes->names, &frame);
		if (name)
			name->unloaded = true;
	}
}

/* A module's init code is freed as soon as it is live. */
static int on_module_event(struct notifier_block *block, unsigned long state, void *mod)
{
	unsigned long last = dwu_crashes_latest();
	unsigned int age;

	if (state == MODULE_STATE_COMING)
		return NOTIFY_DONE;
	dwu_crashes_lock();
	for (age = 0; age < DWU_KEPT_CRASHES; age++)
		name_departing_frames(last - age, mod, state == MODULE_STATE_LIVE);
	WRITE_ONCE(code_generation, code_generation + 1);
	dwu_crashes_unlock();
	return NOTIFY_DONE;
}

static struct notifier_block module_events = { .notifier_call = on_module_event };

unsigned long dwu_code_generation(void)
{
	return READ_ONCE(code_generation);
}

size_t dwu_crashes_bytes(void)
{
	return DWU_KEPT_CRASHES * sizeof(*ring) + dwu_follow_bytes();
}

int dwu_crashes_init(void)
{
	unsigned int i;
	int err;

	for (i = 0; i < DWU_KEPT_CRASHES; i++)
		dwu_names_init(&all_notes[i].names);
	ring = dwu_alloc(DWU_KEPT_CRASHES, sizeof(*ring));
	err = ring ? register_module_notifier(&module_events) : -ENOMEM;
	if (err)
		kvfree(ring);
	return err;
}

void dwu_crashes_exit(void)
{
	unsigned int i;

	unregister_module_notifier(&module_events);
	for (i = 0; i < DWU_KEPT_CRASHES; i++)
		clear_notes(&all_notes[i]);
	kvfree(ring);
}
