/* SPDX-License-Identifier: GPL-2.0-only */
/* Prints our trace to the log, where the kernel is about to print its own. */
#ifndef DWU_DUMP_H
#define DWU_DUMP_H

#include "trace/trace.h"

int dwu_dump_init(void);
void dwu_dump_exit(void);

/**
 * dwu_dump() - walk a stack, then print it
 * @origin: where to start
 * @level: the log level
 * @may_replace: the caller can stop the kernel from printing its trace
 *
 * Context: any. Takes no lock but printk's, and does not allocate.
 * Return: whether ours has replaced the kernel's trace.
 */
bool dwu_dump(const struct dwu_origin *origin, const char *level, bool may_replace);

/* The scratch space in bytes, and how many dumps were left to the kernel without a walk. */
size_t dwu_dump_bytes(void);
unsigned long dwu_dump_declined(void);

#endif /* DWU_DUMP_H */
