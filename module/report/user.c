// SPDX-License-Identifier: GPL-2.0-only
/* Prints user frames: where they are, and nothing that they hold. */

#include <linux/seq_file.h>

#include "report/escape.h"
#include "report/user.h"

#define MAX_SYMBOL 384

static const char *const method_names[DWU_NR_USER_METHODS] = {
	[DWU_USER_BY_CFI] = "cfi",
	[DWU_USER_BY_SIGNAL] = "signal",
	[DWU_USER_BY_CODE] = "code",
	[DWU_USER_BY_FRAME_POINTER] = "fp",
	[DWU_USER_BY_LEAF] = "leaf",
	[DWU_USER_BY_NOTHING] = "entry",
};

static void print_frame(struct dwu_report *report, const struct dwu_user_frame *frame)
{
	const struct dwu_location *location = &frame->location;
	const char *doubt = frame->guess ? "? " : "";
	const struct dwu_user_site *site = location->site;
	u64 address = frame->pc - location->bias;
	char symbol[MAX_SYMBOL];

	if (frame->method == DWU_USER_BY_SIGNAL)
		return dwu_report_line(report, " %s<signal handler called>", doubt);
	if (site && site->symbol)
		dwu_report_line(report, " %s%s+0x%llx/0x%llx [%.300s]", doubt,
				dwu_escape(symbol, sizeof(symbol), site->symbol, " +<?"),
				address - site->start, site->size, location->name);
	else
		dwu_report_line(report, " %s0x%llx [%.300s]", doubt, address, location->name);
	/* Not as a line of the report, which a long path would overrun. */
	if (location->path && report->file)
		seq_printf(report->file, "     at 0x%llx in %s\n", address, location->path);
	if (frame->method != DWU_USER_BY_CFI && frame->method != DWU_USER_BY_NOTHING)
		dwu_report_line(report, "     at <no CFI, unwound by %s>",
				method_names[frame->method]);
}

void dwu_report_user(struct dwu_report *report, const struct dwu_user_trace *trace)
{
	unsigned int by_method[DWU_NR_USER_METHODS] = {}, i;

	report->used = 0;
	dwu_report_line(report, "User trace:");
	for (i = 0; i < trace->nr_frames && (!report->budget || report->used < report->budget); i++)
		print_frame(report, &trace->frames[i]);
	if (i < trace->nr_frames)
		dwu_report_line(report, "     ... no room for %u more frames",
				trace->nr_frames - i);
	for (i = 0; i < trace->nr_frames && !trace->frames[i].guess; i++)
		by_method[trace->frames[i].method]++;
	dwu_report_outcome(report, trace->stop, by_method, method_names, DWU_NR_USER_METHODS);
}
