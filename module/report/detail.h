/* SPDX-License-Identifier: GPL-2.0-only */
/* Scratch space for the lines under a frame. */
#ifndef DWU_DETAIL_H
#define DWU_DETAIL_H

#include <linux/seq_buf.h>

#include "report/view.h"

/* Below the length at which printk cuts a line. */
#define DWU_LINE_SIZE	768

struct dwu_detail_scratch {
	struct dwu_trace_view view;
	struct dwu_describer describer;
	struct dwu_activation activation;
	struct dwu_argument argument;
	struct seq_buf text;
	bool with_args;
	char line[DWU_LINE_SIZE];
};

void dwu_detail_begin(struct dwu_detail_scratch *scratch, const struct dwu_trace *trace,
		      struct dwu_names *names);

#endif /* DWU_DETAIL_H */
