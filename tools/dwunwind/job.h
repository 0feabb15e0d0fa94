/* SPDX-License-Identifier: GPL-2.0-only */
/* Making the pack of one object. */
#ifndef DWU_JOB_H
#define DWU_JOB_H

#include "tools/dwunwind/system.h"

enum dwu_outcome {
	DWU_JOB_FAILED,
	DWU_JOB_WRITTEN,
	DWU_JOB_CURRENT,
	DWU_NR_OUTCOMES
};

/**
 * struct dwu_job - one object
 * @name: in: the module's, or %DWU_VMLINUX
 * @path: in: a file of it, or NULL
 * @id: in: without @path, the build that is wanted, if that is known; out: the build
 * @alone: in: nothing else is being prepared meanwhile, so progress can be shown
 * @outcome: out: how it went
 * @message: out: for a failure its cause and remedy, else what the pack lacks or NULL
 */
struct dwu_job {
	const char *name;
	const char *path;
	struct dwu_build_id id;
	bool alone;
	enum dwu_outcome outcome;
	char *message;
};

void dwu_job_run(struct dwu_job *job, const struct dwu_system *system, const char *output);

#endif /* DWU_JOB_H */
