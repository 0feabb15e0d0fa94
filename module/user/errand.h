/* SPDX-License-Identifier: GPL-2.0-only */
/* I/O on what a program has mapped. It may never finish, so a worker does it while we wait. */
#ifndef DWU_ERRAND_H
#define DWU_ERRAND_H

#include <linux/types.h>

struct file;
struct mm_struct;

int dwu_errands_init(void);
void dwu_errands_exit(void);

/*
 * Both wait for at most @patience jiffies, and deduct what they took. They return 0,
 * -ETIMEDOUT if that ran out, a fatal signal came, or the same source has yet to answer
 * an earlier errand; or another negative errno.
 */
int dwu_errand_read(struct file *file, u64 offset, void *to, size_t size, long *patience);

/* Bring in the page at @address. @source stands for the file system or device that has it. */
int dwu_errand_fault(struct mm_struct *mm, u64 address, const void *source, long *patience);

#endif /* DWU_ERRAND_H */
