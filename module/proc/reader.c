// SPDX-License-Identifier: GPL-2.0-only
/* Opens the files that show traces, and prints a trace into one. */

#include "proc/proc.h"
#include "proc/reader.h"

/* A trace that does not fit into the buffer is taken again. */
#define BUFFER_SIZE SZ_64K

int dwu_reader_open(struct file *file, const struct seq_operations *operations, size_t size)
{
	int err = dwu_proc_permit(file) ?: seq_open(file, operations);
	struct seq_file *sequence = file->private_data;

	if (err)
		return err;
	sequence->private = dwu_alloc(1, size);
	sequence->buf = kvmalloc(BUFFER_SIZE, GFP_KERNEL_ACCOUNT);
	sequence->size = BUFFER_SIZE;
	if (sequence->private && sequence->buf)
		return 0;
	dwu_reader_release(file_inode(file), file);
	return -ENOMEM;
}

int dwu_reader_release(struct inode *inode, struct file *file)
{
	struct seq_file *sequence = file->private_data;

	kvfree(sequence->private);
	return seq_release(inode, file);
}

void *dwu_one_entry_start(struct seq_file *file, loff_t *position)
{
	return *position ? NULL : file->private;
}

void *dwu_one_entry_next(struct seq_file *file, void *reader, loff_t *position)
{
	++*position;
	return NULL;
}

void dwu_one_entry_stop(struct seq_file *file, void *reader)
{
}

/* kptr_restrict is not exported, but where it hides addresses %pK prints zeros. */
bool dwu_may_see_addresses(void)
{
	char text[2 * sizeof(void *) + 1];

	snprintf(text, sizeof(text), "%pK", text);
	return text[strspn(text, "0")];
}

void dwu_reader_print(struct seq_file *file, struct dwu_report *report)
{
	report->file = file;
	report->raw_values = dwu_may_see_addresses();
	rcu_read_lock();
	dwu_report_print(report);
	rcu_read_unlock();
}
