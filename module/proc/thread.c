// SPDX-License-Identifier: GPL-2.0-only
/* Takes a thread's trace, and prints it under a heading. */

#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "crashes/ring.h"
#include "proc/thread.h"
#include "report/escape.h"
#include "report/user.h"

#define MAX_NAMES	4096
#define CACHE_LIFE	(HZ / 4)
#define MAX_ATTEMPTS	8

void dwu_thread_printer_init(struct dwu_thread_printer *printer)
{
	dwu_user_tracer_init(&printer->user);
	dwu_names_init(&printer->names);
	printer->expiry = jiffies;
	printer->report.trace = &printer->moment.trace;
	printer->report.names = &printer->names;
}

void dwu_thread_printer_destroy(struct dwu_thread_printer *printer)
{
	dwu_user_tracer_destroy(&printer->user);
	dwu_names_clear(&printer->names);
}

static const char *state_name(char letter)
{
	switch (letter) {
	case 'R':
		return "running";
	case 'S':
		return "sleeping";
	case 'D':
		return "disk sleep";
	case 'T':
		return "stopped";
	case 't':
		return "tracing stop";
	case 'Z':
		return "zombie";
	case 'P':
		return "parked";
	case 'I':
		return "idle";
	default:
		return "dead";
	}
}

static void print_heading(struct seq_file *file, const struct dwu_moment *moment, pid_t id,
			  pid_t process)
{
	char comm[TASK_COMM_LEN], escaped[DWU_ESCAPED_COMM];

	get_task_comm(comm, moment->task);
	/* In pieces, since seq_printf() would take a fifth of a thread's time. */
	seq_put_decimal_ull(file, "Thread ", id);
	seq_put_decimal_ull(file, " of process ", process);
	seq_puts(file, " \"");
	seq_puts(file, dwu_escape(escaped, sizeof(escaped), comm, "\""));
	seq_puts(file, "\", state ");
	seq_putc(file, moment->state);
	seq_puts(file, " (");
	seq_puts(file, moment->in_user_space ? "running in user space" : state_name(moment->state));
	seq_puts(file, ")\n");
}

/* A descriptor may stay open while modules go, packs come and parameters change. */
static void expire_caches(struct dwu_thread_printer *printer)
{
	unsigned long generation = dwu_code_generation();

	if (printer->code_generation == generation && printer->names.count <= MAX_NAMES &&
	    time_before(jiffies, printer->expiry))
		return;
	dwu_names_clear(&printer->names);
	dwu_memo_clear(&printer->memo);
	printer->code_generation = generation;
	printer->expiry = jiffies + CACHE_LIFE;
}

static void print_kernel_frames(struct dwu_thread_printer *printer, struct seq_file *file)
{
	const struct dwu_trace *trace = &printer->moment.trace;
	size_t start = file->count;
	unsigned int i;

	expire_caches(printer);
	if (dwu_memo_replay(&printer->memo, trace, file))
		return;
	for (i = 0; i < trace->nr_frames; i++)
		dwu_names_learn(&printer->names, &trace->frames[i]);
	dwu_reader_print(file, &printer->report);
	dwu_memo_keep(&printer->memo, trace, file, start);
}

/* If the thread runs on too soon, start again with what that has shown of its stack. */
static void take_both_sides(struct dwu_thread_printer *printer, struct task_struct *task)
{
	struct dwu_snapshot *snapshot = &printer->moment.snapshot;
	unsigned int attempts = 0;
	bool again;

	snapshot->missed = 0;
	do {
		snapshot->mm = printer->kernel_only ? NULL : get_task_mm(task);
		dwu_moment_take(&printer->moment, task);
		if (printer->moment.has_user_side) {
			dwu_user_trace_take(&printer->user, snapshot);
			again = printer->user.trace.stop == DWU_STOP_RAN_ON &&
				!printer->user.remote.trouble && printer->user.space.budget >= 0;
		} else {
			/* It has just become another program. */
			again = snapshot->mm && snapshot->mm != READ_ONCE(task->mm);
		}
		/* The last user takes the lock, and may wait for files. */
		if (snapshot->mm)
			mmput_async(snapshot->mm);
	} while (again && ++attempts < MAX_ATTEMPTS && !fatal_signal_pending(current));
}

static bool is_wanted(const struct dwu_thread_printer *printer, char state)
{
	return !printer->only_state || state == printer->only_state;
}

static int print_task(struct dwu_thread_printer *printer, struct seq_file *file,
		      struct task_struct *task)
{
	struct dwu_moment *moment = &printer->moment;
	pid_t id = task_pid_vnr(task), process = task_tgid_vnr(task);

	if (!id || !process)
		return -ESRCH;
	take_both_sides(printer, task);
	if (!is_wanted(printer, moment->state))
		return 0;
	print_heading(file, moment, id, process);
	if (!moment->in_user_space)
		print_kernel_frames(printer, file);
	printer->report.file = file;
	if (moment->has_user_side)
		dwu_report_user(&printer->report, &printer->user.trace);
	seq_putc(file, '\n');
	return 0;
}

int dwu_thread_print(struct dwu_thread_printer *printer, struct seq_file *file, struct pid *pid)
{
	struct task_struct *task = get_pid_task(pid, PIDTYPE_PID);
	int err = 0;

	if (!task)
		return -ESRCH;
	if (is_wanted(printer, task_state_to_char(task)) &&
	    (!printer->born_before || task->start_time <= printer->born_before))
		err = print_task(printer, file, task);
	put_task_struct(task);
	cond_resched();
	return fatal_signal_pending(current) ? -EINTR : err;
}
