/* SPDX-License-Identifier: GPL-2.0-only */
/* /proc/dwunwind/ */
#ifndef DWU_PROC_H
#define DWU_PROC_H

#include <linux/proc_fs.h>

int dwu_proc_init(void);
void dwu_proc_exit(void);

/* For each file's open: 0, or -EACCES unless the opener is the machine's administrator. */
int dwu_proc_permit(struct file *file);

/* For each file's write: the text, for kfree(); or an ERR_PTR() if it is too long or no text. */
char *dwu_proc_written(const char __user *from, size_t size);

extern const struct proc_ops dwu_status_file;
extern const struct proc_ops dwu_objects_file;
extern const struct proc_ops dwu_control_file;
extern const struct proc_ops dwu_backtrace_file;
extern const struct proc_ops dwu_tasks_file;
extern const struct proc_ops dwu_blocked_file;
extern const struct proc_ops dwu_crashes_file;
extern const struct proc_ops dwu_registers_file;

/* Drop the thread that was last chosen in backtrace. */
void dwu_backtrace_forget(void);

#endif /* DWU_PROC_H */
