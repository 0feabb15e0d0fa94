/* SPDX-License-Identifier: GPL-2.0-only */
/* Takes user traces from snapshots. Process context only. */
#ifndef DWU_TRACER_H
#define DWU_TRACER_H

#include "user/files.h"
#include "user/snapshot.h"

/* Too large for the stack. @trace lasts until the next one is taken. */
struct dwu_user_tracer {
	struct dwu_user_trace trace;
	struct dwu_snapshot *snapshot;
	struct dwu_space space;
	struct dwu_remote remote;
	/* Never followed: the address space whose lock was last waited for in vain. */
	const struct mm_struct *locked_mm;
	struct dwu_files files;
	struct dwu_user_walker walker;
	const struct dwu_stack_block *recent;
	struct dwu_stack_block overflow;
};

void dwu_user_tracer_init(struct dwu_user_tracer *tracer);
void dwu_user_tracer_destroy(struct dwu_user_tracer *tracer);

/* Fill in @tracer->trace, in bounded time. */
void dwu_user_trace_take(struct dwu_user_tracer *tracer, struct dwu_snapshot *snapshot);

#endif /* DWU_TRACER_H */
