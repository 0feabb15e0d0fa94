// SPDX-License-Identifier: GPL-2.0-only
/* Lays out a report within its budget. This runs while the kernel is crashing. */

#include <linux/nmi.h>
#include <linux/seq_file.h>

#include "report/arch.h"
#include "report/names.h"

/* What the log puts around a line: "<4>[12345.678901] ", the caller's id and a newline. */
#define LINE_OVERHEAD		(19 + 8 * IS_ENABLED(CONFIG_PRINTK_CALLER))
/* Enough for the lines that say what was left out, and the last one. */
#define CLOSING_ROOM		256

#define LONGEST_CYCLE		32
#define FEWEST_FOLDED		8

static const char *const method_names[DWU_NR_METHODS] = {
	[DWU_BY_CFI] = "cfi",
	[DWU_BY_ORC] = "orc",
	[DWU_BY_FRAME_POINTER] = "fp",
	[DWU_BY_LEAF] = "leaf",
	[DWU_BY_SCAN] = "scan",
};

const char *dwu_method_name(enum dwu_method method)
{
	return method_names[method];
}

void dwu_report_line(struct dwu_report *report, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report->used += vscnprintf(report->line, sizeof(report->line), format, arguments);
	report->used += LINE_OVERHEAD;
	va_end(arguments);
	if (report->measuring)
		return;
	if (report->file) {
		seq_puts(report->file, report->line);
		seq_putc(report->file, '\n');
	} else {
		touch_nmi_watchdog();
		_printk("%s%s\n", report->level, report->line);
	}
}

/* Frames come from the innermost, so the outer ones lose their detail first. */
static void print_detail(struct dwu_report *report, unsigned int index)
{
	size_t before = report->used, size;

	if (report->measuring || report->detail_cut)
		return;
	if (report->budget) {
		report->measuring = true;
		dwu_report_detail(report, index);
		report->measuring = false;
		size = report->used - before;
		report->used = before;
		report->detail_cut = size > report->detail_room;
		if (report->detail_cut)
			return dwu_report_line(report, "     ... no room for detail from here on");
		report->detail_room -= size;
	}
	dwu_report_detail(report, index);
}

static void print_name(struct dwu_report *report, const struct dwu_frame *frame,
		       const struct dwu_name *name)
{
	const char *doubt = frame->guess ? "? " : "";

	if (name)
		dwu_report_line(report, " %s%s", doubt, name->text);
	else
		dwu_report_line(report, frame->interrupted ? " %s%pSb" : " %s%pBb", doubt,
				(void *)frame->pc);
}

static void print_frame(struct dwu_report *report, unsigned int index)
{
	const struct dwu_frame *frame = &report->trace->frames[index];
	const struct dwu_name *name = dwu_names_find(report->names, frame);
	bool unloaded = name && name->unloaded;

	if (unloaded || !frame->boundary || !dwu_arch_report_boundary(report, frame))
		print_name(report, frame, name);
	if (unloaded)
		dwu_report_line(report, "     at <unloaded since>");
	else if (!frame->guess)
		print_detail(report, index);
}

static bool is_repeat(const struct dwu_frame *frame, unsigned int cycle)
{
	const struct dwu_frame *earlier = frame - cycle;

	/* The registers at a boundary differ each time, and the kernel would show them. */
	return !frame->boundary && frame->pc == earlier->pc && frame->stack == earlier->stack &&
	       frame->guess == earlier->guess;
}

/* If the frames before @index repeat from there on, say so. Return how many that stands for. */
static unsigned int fold(struct dwu_report *report, unsigned int index)
{
	const struct dwu_trace *trace = report->trace;
	unsigned int cycle, end, times;

	for (cycle = 1; cycle <= min_t(unsigned int, index, LONGEST_CYCLE); cycle++) {
		for (end = index; end < trace->nr_frames && is_repeat(&trace->frames[end], cycle);)
			end++;
		times = (end - index) / cycle;
		if (times * cycle < FEWEST_FOLDED)
			continue;
		if (cycle == 1)
			dwu_report_line(report, "     ... the frame above repeats %u more times",
					times);
		else
			dwu_report_line(report, "     ... the %u frames above repeat %u more times",
					cycle, times);
		return times * cycle;
	}
	return 0;
}

static bool is_full(const struct dwu_report *report)
{
	return report->second_copy && report->used + CLOSING_ROOM > report->budget;
}

static void print_frames(struct dwu_report *report)
{
	const struct dwu_trace *trace = report->trace;
	unsigned int stack = trace->frames[0].stack, index = 0;

	dwu_report_line(report, DWU_ARCH_TRACE_HEADER);
	dwu_arch_report_stack(report, stack, false);
	while (index < trace->nr_frames && !is_full(report)) {
		if (trace->frames[index].stack != stack) {
			dwu_arch_report_stack(report, stack, true);
			stack = trace->frames[index].stack;
			dwu_arch_report_stack(report, stack, false);
		}
		print_frame(report, index++);
		if (report->budget)
			index += fold(report, index);
	}
	if (index < trace->nr_frames)
		dwu_report_line(report, "     ... no room for %u more frames",
				trace->nr_frames - index);
	else if (trace->user_regs && !report->second_copy)
		dwu_arch_report_user_regs(report);
	dwu_arch_report_stack(report, stack, true);
}

void dwu_report_outcome(struct dwu_report *report, enum dwu_stop stop,
			const unsigned int *by_method, const char *const *names,
			unsigned int nr_methods)
{
	unsigned int sure = 0, i;
	size_t length = 0;
	char counts[80];

	for (i = 0; i < nr_methods; i++) {
		sure += by_method[i];
		if (by_method[i])
			length += scnprintf(counts + length, sizeof(counts) - length, "%s%u %s",
					    length ? ", " : "", by_method[i], names[i]);
	}
	if (stop == DWU_COMPLETE)
		dwu_report_line(report, "dwunwind: complete, %u frames (%s)", sure, counts);
	else
		dwu_report_line(report, "dwunwind: stopped after %u frames: %s", sure,
				dwu_stop_reason(stop));
}

static noinline void print_outcome(struct dwu_report *report)
{
	const struct dwu_trace *trace = report->trace;
	unsigned int by_method[DWU_NR_METHODS] = {}, i;

	for (i = 0; i < trace->nr_frames && !trace->frames[i].guess; i++)
		by_method[trace->frames[i].method]++;
	dwu_report_outcome(report, trace->stop, by_method, method_names, DWU_NR_METHODS);
}

void dwu_report_print(struct dwu_report *report)
{
	dwu_detail_begin(&report->detail, report->trace, report->names);
	report->detail_cut = false;
	report->used = 0;
	/* With a budget, the frames alone are measured first; detail has what room they leave. */
	report->measuring = report->trace->nr_frames && report->budget;
	while (report->trace->nr_frames) {
		print_frames(report);
		if (!report->measuring)
			break;
		report->detail_room =
			report->budget - min(report->used + CLOSING_ROOM, report->budget);
		report->used = 0;
		report->measuring = false;
	}
	print_outcome(report);
}
