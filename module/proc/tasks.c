// SPDX-License-Identifier: GPL-2.0-only
/* The files tasks and blocked. Their position is a thread id. */

#include <linux/pid_namespace.h>

#include "proc/proc.h"
#include "proc/thread.h"

static void *start(struct seq_file *file, loff_t *id)
{
	struct pid *pid = NULL;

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

static int show(struct seq_file *file, struct pid *pid, char only_state)
{
	int err = dwu_thread_print(file->private, file, pid, only_state);

	return err == -ESRCH ? SEQ_SKIP : err;
}

static int show_any(struct seq_file *file, void *pid)
{
	return show(file, pid, 0);
}

static int show_blocked(struct seq_file *file, void *pid)
{
	return show(file, pid, 'D');
}

static struct dwu_thread_printer *printer_of(struct file *file)
{
	return ((struct seq_file *)file->private_data)->private;
}

static int open_sequence(struct file *file, const struct seq_operations *sequence)
{
	int err = dwu_reader_open(file, sequence, sizeof(struct dwu_thread_printer));

	if (!err)
		dwu_thread_printer_init(printer_of(file));
	return err;
}

static int open_tasks(struct inode *inode, struct file *file)
{
	static const struct seq_operations sequence = { start, stop, next, show_any };

	return open_sequence(file, &sequence);
}

static int open_blocked(struct inode *inode, struct file *file)
{
	static const struct seq_operations sequence = { start, stop, next, show_blocked };

	return open_sequence(file, &sequence);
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
