// SPDX-License-Identifier: GPL-2.0-only
/* The file backtrace. A choice is a struct pid, so it never passes to another thread. */

#include "proc/proc.h"
#include "proc/thread.h"

struct reader {
	struct pid *choice;
	struct dwu_thread_printer printer;
};

/* For readers that have made no choice of their own. */
static struct pid *shared_choice;
static DEFINE_SPINLOCK(choice_lock);

static struct reader *reader_of(struct file *file)
{
	return ((struct seq_file *)file->private_data)->private;
}

static void choose(struct pid **choice, struct pid *pid)
{
	spin_lock(&choice_lock);
	swap(*choice, pid);
	spin_unlock(&choice_lock);
	put_pid(pid);
}

static int show(struct seq_file *file, void *item)
{
	struct reader *reader = item;
	struct pid *pid;
	int err;

	spin_lock(&choice_lock);
	pid = get_pid(reader->choice ?: shared_choice);
	spin_unlock(&choice_lock);
	err = dwu_thread_print(&reader->printer, file, pid);
	put_pid(pid);
	return err;
}

static int open_backtrace(struct inode *inode, struct file *file)
{
	static const struct seq_operations sequence = DWU_ONE_ENTRY(show);
	int err = dwu_reader_open(file, &sequence, sizeof(struct reader));

	if (!err)
		dwu_thread_printer_init(&reader_of(file)->printer);
	return err;
}

static int release_backtrace(struct inode *inode, struct file *file)
{
	put_pid(reader_of(file)->choice);
	dwu_thread_printer_destroy(&reader_of(file)->printer);
	return dwu_reader_release(inode, file);
}

/* Return the id, or a negative errno. */
static int parse_id(const char __user *from, size_t size)
{
	char *text = dwu_proc_written(from, size);
	int id;

	if (IS_ERR(text))
		return PTR_ERR(text);
	if (kstrtoint(strim(text), 10, &id) || id <= 0)
		id = -EINVAL;
	kfree(text);
	return id;
}

static ssize_t write_backtrace(struct file *file, const char __user *text, size_t size,
			       loff_t *position)
{
	int id = parse_id(text, size);
	struct pid *pid = id < 0 ? NULL : find_get_pid(id);

	if (!pid || !pid_has_task(pid, PIDTYPE_PID)) {
		put_pid(pid);
		return id < 0 ? id : -ESRCH;
	}
	choose(file->f_mode & FMODE_READ ? &reader_of(file)->choice : &shared_choice, pid);
	/* The next read starts on the new thread's trace. */
	*position = 0;
	return size;
}

const struct proc_ops dwu_backtrace_file = {
	.proc_open = open_backtrace,
	.proc_read_iter = seq_read_iter,
	.proc_write = write_backtrace,
	.proc_lseek = seq_lseek,
	.proc_release = release_backtrace,
};

void dwu_backtrace_forget(void)
{
	choose(&shared_choice, NULL);
}
