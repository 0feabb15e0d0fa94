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
	/* kvcalloc() would round megabytes up to a power of two. */
	if (size_mul(count, size) > SZ_256K)
		return __vmalloc(size_mul(count, size), GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN);
#endif
	return kvcalloc(count ?: 1, size, GFP_KERNEL | __GFP_NOWARN);
}

#endif /* DWU_PORTABLE_H */
