// SPDX-License-Identifier: GPL-2.0-only
/* The file crashes. Its position is the number of a crash. */

#include "proc/crashes.h"
#include "proc/proc.h"
#include "report/escape.h"

static void *start(struct seq_file *file, loff_t *number)
{
	loff_t latest = dwu_crashes_latest();

	*number = max3(*number, latest - DWU_KEPT_CRASHES + 1, 1LL);
	return *number <= latest ? number : NULL;
}

static void *next(struct seq_file *file, void *item, loff_t *number)
{
	++*number;
	return start(file, number);
}

static void stop(struct seq_file *file, void *item)
{
}

static void show_header(struct seq_file *file, const struct dwu_crash *crash)
{
	char comm[DWU_ESCAPED_COMM];

	seq_printf(file, "Crash %lu: %s at %llu.%06llu on CPU %u, thread %d \"%s\"\n",
		   crash->number, crash->is_oops ? "Oops" : "WARN",
		   crash->nanoseconds / NSEC_PER_SEC,
		   crash->nanoseconds % NSEC_PER_SEC / NSEC_PER_USEC, crash->cpu, crash->thread,
		   dwu_escape(comm, sizeof(comm), crash->comm, "\""));
}

bool dwu_crash_print(struct dwu_crash_reader *reader, struct seq_file *file, unsigned long number)
{
	struct dwu_crash_notes *notes;

	if (!dwu_crashes_get(number, &reader->crash))
		return false;
	dwu_crashes_lock();
	notes = dwu_crashes_notes(number);
	if (notes) {
		show_header(file, &reader->crash);
		reader->report.trace = &reader->crash.trace;
		reader->report.names = &notes->names;
		dwu_reader_print(file, &reader->report);
		seq_printf(file, "%s\n", notes->user_frames ?: "");
	}
	dwu_crashes_unlock();
	return notes;
}

static int show(struct seq_file *file, void *number)
{
	return dwu_crash_print(file->private, file, *(loff_t *)number) ? 0 : SEQ_SKIP;
}

static const struct seq_operations sequence = {
	.start = start, .stop = stop, .next = next, .show = show
};

static int open_crashes(struct inode *inode, struct file *file)
{
	return dwu_reader_open(file, &sequence, sizeof(struct dwu_crash_reader));
}

const struct proc_ops dwu_crashes_file = {
	.proc_open = open_crashes,
	.proc_read_iter = seq_read_iter,
	.proc_lseek = seq_lseek,
	.proc_release = dwu_reader_release,
};
