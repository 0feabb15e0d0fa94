/* SPDX-License-Identifier: GPL-2.0-only */
/* Another process's memory, read without waiting long for its lock or for its files. */
#ifndef DWU_MEMORY_H
#define DWU_MEMORY_H

#include <linux/mm.h>

#include "walk/stop.h"

/**
 * struct dwu_remote - an address space that is being read
 * @mm: the address space
 * @lock_patience: how many more jiffies to wait for its lock
 * @io_patience: the same for pages and files
 * @trouble: DWU_STOP_LOCKED or DWU_STOP_STALLED, once either has happened
 */
struct dwu_remote {
	struct mm_struct *mm;
	long lock_patience;
	long io_patience;
	enum dwu_stop trouble;
};

/* Take the lock for reading, or set @remote->trouble and return false. */
bool dwu_remote_lock(struct dwu_remote *remote);

enum dwu_access {
	DWU_ACCESS_DATA,
	DWU_ACCESS_CODE,
	/* Data that is in memory already. */
	DWU_ACCESS_RESIDENT,
};

/* Copy @size bytes that lie within one page. */
bool dwu_remote_read(struct dwu_remote *remote, u64 address, void *to, size_t size,
		     enum dwu_access access);

#endif /* DWU_MEMORY_H */
