/* SPDX-License-Identifier: GPL-2.0-only */
/* Runs a function on another CPU, without hanging if that CPU takes no interrupts. */
#ifndef DWU_VISIT_H
#define DWU_VISIT_H

#include <linux/smp.h>

int dwu_visits_init(void);
void dwu_visits_exit(void);

/*
 * Call @function on @cpu with interrupts off. Return 0 once it has returned. Otherwise it never
 * runs: -EAGAIN if it is worth trying again, -ETIMEDOUT, or -EINTR for a fatal signal.
 */
int dwu_visit(unsigned int cpu, smp_call_func_t function, void *argument);

#endif /* DWU_VISIT_H */
