/* SPDX-License-Identifier: GPL-2.0-only */
/* Which packs were made for which kernel, so that they can go when it does. */
#ifndef DWU_LEDGER_H
#define DWU_LEDGER_H

#include "tools/dwunwind/job.h"

/*
 * Note that the packs of @jobs, of which vmlinux is the first, belong to the kernel of @system.
 * Then delete those in @folder that belonged only to kernels that were removed or rebuilt.
 */
void dwu_ledger_update(const char *folder, const struct dwu_system *system,
		       const struct dwu_job *jobs, size_t nr_jobs);

#endif /* DWU_LEDGER_H */
