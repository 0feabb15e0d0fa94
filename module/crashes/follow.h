/* SPDX-License-Identifier: GPL-2.0-only */
/* Follows an Oops or a WARN with the user frames of its task, from a worker. */
#ifndef DWU_FOLLOW_H
#define DWU_FOLLOW_H

#include <linux/types.h>

int dwu_follow_init(void);
void dwu_follow_exit(void);

/*
 * The current task has just had crash @number. If it @may_run_on, its stack is
 * copied. Any context; it only copies.
 */
void dwu_follow_crash(unsigned long number, bool is_oops, bool may_run_on);

size_t dwu_follow_bytes(void);

#endif /* DWU_FOLLOW_H */
