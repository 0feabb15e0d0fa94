// SPDX-License-Identifier: GPL-2.0-only
/* The indented lines under a frame. This runs while the kernel is crashing. */

#include "objects/debug.h"
#include "report/report.h"

void dwu_report_detail(struct dwu_report *report, unsigned int index)
{
	const struct dwu_frame *frame = &report->trace->frames[index];
	const struct dwu_range *range =
		dwu_range_find(dwu_lookup_pc(frame->pc, frame->interrupted));

	if (range && !range->debug->table)
		dwu_report_line(report, "     at <no DWARF, unwound by %s>",
				dwu_method_name(frame->method));
}
