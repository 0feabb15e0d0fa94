/* SPDX-License-Identifier: GPL-2.0-only */
/* Kernel frames' names, looked up ahead of printing: once for many traces, or while they last. */
#ifndef DWU_NAMES_H
#define DWU_NAMES_H

#include <linux/xarray.h>

#include "trace/trace.h"

/* @unloaded: the code is gone, and what is at its address now says nothing about it. */
struct dwu_name {
	bool unloaded;
	char text[];
};

struct dwu_names {
	struct xarray by_frame;
	unsigned int count;
};

void dwu_names_init(struct dwu_names *names);
void dwu_names_clear(struct dwu_names *names);

/* Look up @frame, unless that is done. May sleep. Return NULL for want of memory. */
struct dwu_name *dwu_names_learn(struct dwu_names *names, const struct dwu_frame *frame);

/* Return NULL if @frame was not learnt, or @names is NULL. */
struct dwu_name *dwu_names_find(struct dwu_names *names, const struct dwu_frame *frame);
bool dwu_names_is_unloaded(struct dwu_names *names, const struct dwu_frame *frame);

#endif /* DWU_NAMES_H */
