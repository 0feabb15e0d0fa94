/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What portable code may use. In the module it is the kernel's own; on the
 * host, tools/include/host.h supplies the same names.
 */
#ifndef DWU_PORTABLE_H
#define DWU_PORTABLE_H

#ifdef __KERNEL__
#include <linux/bitops.h>
#include <linux/bsearch.h>
#include <linux/crc32.h>
#include <linux/elf.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/mm.h>
#include <linux/overflow.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/string.h>
#include <linux/types.h>
#include <linux/vmalloc.h>

#include "compat.h"
#else
#include <host.h>
#endif

/* Zeroed, for kvfree(). Sizes come from files, so a failure is reported and not warned about. */
static inline void *dwu_alloc(size_t count, size_t size)
{
#ifdef __KERNEL__
	size_t bytes = size_mul(count, size);

	/* No file is worth the OOM killer. */
	if (bytes > SZ_1M && bytes / PAGE_SIZE > si_mem_available() / 2)
		return NULL;
	/* kvcalloc() would round megabytes up to a power of two. */
	if (bytes > SZ_256K)
		return __vmalloc(bytes, GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN);
#endif
	return kvcalloc(count ?: 1, size, GFP_KERNEL | __GFP_NOWARN);
}

#endif /* DWU_PORTABLE_H */
