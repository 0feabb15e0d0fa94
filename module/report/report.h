/* SPDX-License-Identifier: GPL-2.0-only */
/* A trace as text, for the log and for /proc alike. */
#ifndef DWU_REPORT_H
#define DWU_REPORT_H

#include "report/detail.h"
#include "trace/trace.h"

struct seq_file;

/* pstore keeps the last 10,240 bytes of the log, and the rest of an Oops needs 4 KB of them. */
#define DWU_LOG_BUDGET	6144

/**
 * struct dwu_report - how to print a trace; too large for the stack
 * @trace: the trace
 * @file: where to print it; NULL for the log
 * @names: if set, frames that have been looked up already
 * @level: the log level, such as KERN_WARNING
 * @budget: the bytes that it may take, with each line's timestamp; 0 for no limit
 * @second_copy: the kernel's trace follows, so even frames may be left out for the budget
 * @registers: show the registers that are saved at boundaries, as the kernel does
 * @raw_values: show arguments that look like kernel addresses without hashing them
 */
struct dwu_report {
	const struct dwu_trace *trace;
	struct seq_file *file;
	struct dwu_names *names;
	const char *level;
	size_t budget;
	bool second_copy;
	bool registers;
	bool raw_values;
	/* private: */
	bool measuring;
	size_t used;
	size_t detail_room;
	bool detail_cut;
	char line[DWU_LINE_SIZE];
	struct dwu_detail_scratch detail;
};

/* Context: any, with an RCU read lock or preemption off. Takes no lock but printk's. */
void dwu_report_print(struct dwu_report *report);

/* For the parts of a report: print one line, given without its newline. */
__printf(2, 3) void dwu_report_line(struct dwu_report *report, const char *format, ...);

/* Print the last line, from how many frames each of the methods called @names has unwound. */
void dwu_report_outcome(struct dwu_report *report, enum dwu_stop stop,
			const unsigned int *by_method, const char *const *names,
			unsigned int nr_methods);

/* Print the indented lines under the frame at @index. Runs twice for it: first to measure. */
void dwu_report_detail(struct dwu_report *report, unsigned int index);

const char *dwu_method_name(enum dwu_method method);

#endif /* DWU_REPORT_H */
