// SPDX-License-Identifier: GPL-2.0-only
/* The folder and who may use it. */

#include <linux/capability.h>
#include <linux/slab.h>
#include <linux/user_namespace.h>

#include "proc/proc.h"

static const struct {
	const char *name;
	umode_t mode;
	const struct proc_ops *ops;
} files[] = {
	{ "status", 0400, &dwu_status_file },
	{ "objects", 0400, &dwu_objects_file },
	{ "control", 0200, &dwu_control_file },
	{ "backtrace", 0600, &dwu_backtrace_file },
	{ "tasks", 0400, &dwu_tasks_file },
	{ "blocked", 0400, &dwu_blocked_file },
	{ "crashes", 0400, &dwu_crashes_file },
	{ "registers", 0600, &dwu_registers_file },
};

static struct proc_dir_entry *folder;

int dwu_proc_permit(struct file *file)
{
	return file_ns_capable(file, &init_user_ns, CAP_SYS_ADMIN) ? 0 : -EACCES;
}

char *dwu_proc_written(const char __user *from, size_t size)
{
	char *text = size > PAGE_SIZE ? ERR_PTR(-EINVAL) : memdup_user_nul(from, size);

	if (IS_ERR(text) || strlen(text) == size)
		return text;
	kfree(text);
	return ERR_PTR(-EINVAL);
}

int dwu_proc_init(void)
{
	unsigned int i;

	folder = proc_mkdir(KBUILD_MODNAME, NULL);
	for (i = 0; i < ARRAY_SIZE(files); i++) {
		if (!folder || !proc_create(files[i].name, files[i].mode, folder, files[i].ops)) {
			proc_remove(folder);
			return -ENOMEM;
		}
	}
	return 0;
}

void dwu_proc_exit(void)
{
	proc_remove(folder);
	dwu_backtrace_forget();
}
