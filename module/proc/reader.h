/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files that show traces have in common. */
#ifndef DWU_READER_H
#define DWU_READER_H

#include <linux/seq_file.h>

#include "report/report.h"

/* For a file's open: check the opener, and give the seq_file @size zeroed private bytes. */
int dwu_reader_open(struct file *file, const struct seq_operations *operations, size_t size);
int dwu_reader_release(struct inode *inode, struct file *file);

/* Print @report->trace, with values as far as the current task may see them. */
void dwu_reader_print(struct seq_file *file, struct dwu_report *report);

#endif /* DWU_READER_H */
