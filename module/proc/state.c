// SPDX-License-Identifier: GPL-2.0-only
/* The files about the module itself: status, objects and control. */

#include <linux/seq_file.h>

#include "crashes/ring.h"
#include "dump.h"
#include "hook.h"
#include "objects/objects.h"
#include "proc/proc.h"
#include "source/pack.h"

struct totals {
	unsigned int ready;
	unsigned int fallback;
	size_t table_bytes;
};

static void add_to_totals(const struct dwu_identity *identity, const struct dwu_debug *debug,
			  void *context)
{
	struct totals *totals = context;

	if (debug->table) {
		totals->ready++;
		totals->table_bytes += debug->table->bytes;
	} else {
		totals->fallback++;
	}
}

static int show_status(struct seq_file *file, void *unused)
{
	struct totals totals = {};
	enum dwu_stop stop;

	dwu_objects_visit(add_to_totals, &totals);
	seq_printf(file, "version: %s\n", DWU_VERSION);
	if (dwu_hook_function())
		seq_printf(file, "hook: ftrace %s\n", dwu_hook_function());
	else
		seq_puts(file, "hook: die_notifier\n");
	seq_printf(file, "objects_ready: %u\n", totals.ready);
	seq_printf(file, "objects_fallback: %u\n", totals.fallback);
	seq_printf(file, "table_bytes: %zu\n", totals.table_bytes);
	seq_printf(file, "scratch_bytes: %zu\n", dwu_dump_bytes());
	seq_printf(file, "crash_ring_bytes: %zu\n", dwu_crashes_bytes());
	seq_printf(file, "crashes: %lu\n", dwu_crashes_latest());
	for (stop = DWU_COMPLETE; stop < DWU_NR_STOPS; stop++)
		seq_printf(file, "walks_%s: %lu\n", dwu_stop_name(stop), dwu_trace_count(stop));
	seq_printf(file, "walks_declined: %lu\n", dwu_dump_declined());
	return 0;
}

static int open_status(struct inode *inode, struct file *file)
{
	return dwu_proc_permit(file) ?: single_open(file, show_status, NULL);
}

const struct proc_ops dwu_status_file = {
	.proc_open = open_status,
	.proc_read_iter = seq_read_iter,
	.proc_lseek = seq_lseek,
	.proc_release = single_release,
};

static void show_object(const struct dwu_identity *identity, const struct dwu_debug *debug,
			void *file)
{
	if (!debug->table)
		return seq_printf(file, "%s state=fallback reason=%s\n", identity->name,
				  debug->origin);
	seq_printf(file,
		   "%s state=ready rows=%u table_bytes=%zu source_bytes=%zu build_id=%*phN path=%s\n",
		   identity->name, debug->table->nr_rows, debug->table->bytes,
		   dwu_source_bytes(&debug->source), identity->id.size, identity->id.bytes,
		   debug->origin);
}

static int show_objects(struct seq_file *file, void *unused)
{
	dwu_objects_visit(show_object, file);
	return 0;
}

static int open_objects(struct inode *inode, struct file *file)
{
	return dwu_proc_permit(file) ?: single_open(file, show_objects, NULL);
}

const struct proc_ops dwu_objects_file = {
	.proc_open = open_objects,
	.proc_read_iter = seq_read_iter,
	.proc_lseek = seq_lseek,
	.proc_release = single_release,
};

static int open_control(struct inode *inode, struct file *file)
{
	return dwu_proc_permit(file);
}

static ssize_t write_control(struct file *file, const char __user *text, size_t size,
			     loff_t *position)
{
	char *command = dwu_proc_written(text, size);
	int err = -EINVAL;

	if (IS_ERR(command))
		return PTR_ERR(command);
	if (!strcmp(strim(command), "rescan"))
		err = dwu_objects_rescan();
	else
		pr_err_ratelimited("the only command for /proc/dwunwind/control is rescan\n");
	kfree(command);
	return err ?: size;
}

const struct proc_ops dwu_control_file = {
	.proc_open = open_control,
	.proc_write = write_control,
	.proc_lseek = noop_llseek,
};
