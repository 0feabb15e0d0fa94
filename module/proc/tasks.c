// SPDX-License-Identifier: GPL-2.0-only
/* The files tasks and blocked. Their position is a thread id. */

#include <linux/pid_namespace.h>

#include "params.h"
#include "proc/proc.h"
#include "proc/thread.h"

static void *start(struct seq_file *file, loff_t *id)
{
	struct dwu_thread_printer *printer = file->private;
	struct pid *pid = NULL;

	/* Otherwise a list could chase new threads for as long as they come. */
	if (!*id)
		printer->born_before = ktime_get_ns();
	rcu_read_lock();
	if (*id < PID_MAX_LIMIT)
		pid = get_pid(find_ge_pid(*id, task_active_pid_ns(current)));
	rcu_read_unlock();
	if (pid)
		*id = pid_vnr(pid);
	return pid;
}

static void stop(struct seq_file *file, void *pid)
{
	put_pid(pid);
}

static void *next(struct seq_file *file, void *pid, loff_t *id)
{
	put_pid(pid);
	++*id;
	return start(file, id);
}

static int show(struct seq_file *file, void *pid)
{
	int err = dwu_thread_print(file->private, file, pid);

	return err == -ESRCH ? SEQ_SKIP : err;
}

static struct dwu_thread_printer *printer_of(struct file *file)
{
	return ((struct seq_file *)file->private_data)->private;
}

static int open_sequence(struct file *file, char only_state)
{
	static const struct seq_operations sequence = {
		.start = start, .stop = stop, .next = next, .show = show
	};
	int err = dwu_reader_open(file, &sequence, sizeof(struct dwu_thread_printer));

	if (err)
		return err;
	dwu_thread_printer_init(printer_of(file));
	printer_of(file)->only_state = only_state;
	printer_of(file)->kernel_only = !dwu_param_user();
	return 0;
}

static int open_tasks(struct inode *inode, struct file *file)
{
	return open_sequence(file, 0);
}

static int open_blocked(struct inode *inode, struct file *file)
{
	return open_sequence(file, 'D');
}

static int release(struct inode *inode, struct file *file)
{
	dwu_thread_printer_destroy(printer_of(file));
	return dwu_reader_release(inode, file);
}

const struct proc_ops dwu_tasks_file = {
	.proc_open = open_tasks,
	.proc_read_iter = seq_read_iter,
	.proc_lseek = seq_lseek,
	.proc_release = release,
};

const struct proc_ops dwu_blocked_file = {
	.proc_open = open_blocked,
	.proc_read_iter = seq_read_iter,
	.proc_lseek = seq_lseek,
	.proc_release = release,
};
