// SPDX-License-Identifier: GPL-2.0-only
/* The file registers: one trace as text, then its registers and stack bytes, for a debugger. */

#include <linux/security.h>

#include "proc/crashes.h"
#include "proc/proc.h"
#include "proc/thread.h"

/* The choice is @crash unless that is 0. The seq_file's lock guards it. */
struct reader {
	struct pid *thread;
	unsigned int crash;
	struct dwu_thread_printer of_thread;
	struct dwu_crash_reader of_crash;
};

static void show_frame(struct seq_file *file, const struct dwu_frame *frame,
		       const struct dwu_frame_state *state)
{
	unsigned int reg;

	seq_printf(file, "frame pc=%llx cfa=%llx interrupted=%d", frame->pc, state->cfa,
		   frame->interrupted);
	for (reg = 0; reg < DWU_NR_REGS; reg++)
		if (dwu_reg_known(&state->regs, reg))
			seq_printf(file, " %u=%llx", reg, state->regs.value[reg]);
	seq_putc(file, '\n');
}

static void show_stack_copy(struct seq_file *file, const struct dwu_trace *trace,
			    const struct dwu_stack_copy *copy)
{
	const u8 *bytes = dwu_trace_bytes(trace, copy->low, copy->size);
	u32 done;

	seq_printf(file, "stack %llx ", copy->low);
	/* %*ph prints at most 64 bytes. */
	for (done = 0; done < copy->size; done += 64)
		seq_printf(file, "%*phN", min(copy->size - done, 64U), bytes + done);
	seq_putc(file, '\n');
}

static void show_state(struct seq_file *file, const struct dwu_trace *trace)
{
	unsigned int kept = min_t(unsigned int, trace->nr_frames, DWU_MAX_STATES), i;

	seq_printf(file, "anchor sprint_symbol %lx\n", (unsigned long)sprint_symbol);
	for (i = 0; i < kept && !trace->frames[i].guess; i++)
		show_frame(file, &trace->frames[i], &trace->states[i]);
	for (i = 0; kept && i < DWU_MAX_STACKS; i++)
		if (trace->stacks[i].size)
			show_stack_copy(file, trace, &trace->stacks[i]);
}

static int show(struct seq_file *file, void *item)
{
	struct reader *reader = item;
	int err;

	if (security_locked_down(LOCKDOWN_KCORE) || !dwu_may_see_addresses())
		return -EPERM;
	if (reader->crash) {
		if (!dwu_crash_print(&reader->of_crash, file, reader->crash))
			return -ESRCH;
		show_state(file, &reader->of_crash.crash.trace);
		return 0;
	}
	err = dwu_thread_print(&reader->of_thread, file, reader->thread);
	if (!err && !reader->of_thread.moment.in_user_space)
		show_state(file, &reader->of_thread.moment.trace);
	return err;
}

static int open_registers(struct inode *inode, struct file *file)
{
	static const struct seq_operations sequence = DWU_ONE_ENTRY(show);
	int err = dwu_reader_open(file, &sequence, sizeof(struct reader));
	struct seq_file *opened = file->private_data;

	if (!err)
		dwu_thread_printer_init(&((struct reader *)opened->private)->of_thread);
	return err;
}

static int release_registers(struct inode *inode, struct file *file)
{
	struct reader *reader = ((struct seq_file *)file->private_data)->private;

	put_pid(reader->thread);
	dwu_thread_printer_destroy(&reader->of_thread);
	return dwu_reader_release(inode, file);
}

static int choose(struct seq_file *file, char *choice)
{
	size_t is_crash = str_has_prefix(choice, "crash ");
	struct reader *reader = file->private;
	int number;

	if (kstrtoint(skip_spaces(choice + is_crash), 10, &number) || number <= 0)
		return -EINVAL;
	if (mutex_lock_killable(&file->lock))
		return -EINTR;
	put_pid(reader->thread);
	reader->thread = is_crash ? NULL : find_get_pid(number);
	reader->crash = is_crash ? number : 0;
	mutex_unlock(&file->lock);
	return 0;
}

static ssize_t write_registers(struct file *file, const char __user *from, size_t size,
			       loff_t *position)
{
	char *text = dwu_proc_written(from, size);
	int err;

	if (IS_ERR(text))
		return PTR_ERR(text);
	err = choose(file->private_data, strim(text));
	kfree(text);
	*position = 0;
	return err ?: size;
}

const struct proc_ops dwu_registers_file = {
	.proc_open = open_registers,
	.proc_read_iter = seq_read_iter,
	.proc_write = write_registers,
	.proc_lseek = seq_lseek,
	.proc_release = release_registers,
};
