/* SPDX-License-Identifier: GPL-2.0-only */
/* A kernel trace and the loaded source maps, as the describer wants to see them. */
#ifndef DWU_VIEW_H
#define DWU_VIEW_H

#include "report/names.h"
#include "source/describe.h"
#include "trace/trace.h"

/*
 * @bare stands in for the registers of frames that are too far out to have kept them.
 * @names, if set, knows of frames whose code is gone. Other code may be there now.
 */
struct dwu_trace_view {
	struct dwu_stack_view stack;
	struct dwu_memory memory;
	const struct dwu_trace *trace;
	struct dwu_names *names;
	struct dwu_regs bare;
};

/* Context: with an RCU read lock or preemption off, for as long as the view is in use. */
void dwu_trace_view_init(struct dwu_trace_view *view, const struct dwu_trace *trace,
			 struct dwu_names *names);

#endif /* DWU_VIEW_H */
