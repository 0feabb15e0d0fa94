/* SPDX-License-Identifier: GPL-2.0-only */
/* What the files that show traces have in common. */
#ifndef DWU_READER_H
#define DWU_READER_H

#include <linux/seq_file.h>

#include "report/report.h"

/* For a file's open: check the opener, and give the seq_file @size zeroed private bytes. */
int dwu_reader_open(struct file *file, const struct seq_operations *operations, size_t size);
int dwu_reader_release(struct inode *inode, struct file *file);

/* The seq_operations of a file that has one entry. @show is given the private bytes. */
#define DWU_ONE_ENTRY(function) { \
	.start = dwu_one_entry_start, .stop = dwu_one_entry_stop, .next = dwu_one_entry_next, \
	.show = (function) }

void *dwu_one_entry_start(struct seq_file *file, loff_t *position);
void *dwu_one_entry_next(struct seq_file *file, void *reader, loff_t *position);
void dwu_one_entry_stop(struct seq_file *file, void *reader);

/* Whether kptr_restrict lets the current task see kernel addresses. */
bool dwu_may_see_addresses(void);

/* Print @report->trace, with values as far as the current task may see them. */
void dwu_reader_print(struct seq_file *file, struct dwu_report *report);

#endif /* DWU_READER_H */
