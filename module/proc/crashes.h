/* SPDX-License-Identifier: GPL-2.0-only */
/* One crash's entry in crashes or registers. */
#ifndef DWU_PROC_CRASHES_H
#define DWU_PROC_CRASHES_H

#include "crashes/ring.h"
#include "proc/reader.h"

struct dwu_crash_reader {
	struct dwu_crash crash;
	struct dwu_report report;
};

/* Copy crash @number into @reader and print it. Return false if it is not kept. */
bool dwu_crash_print(struct dwu_crash_reader *reader, struct seq_file *file, unsigned long number);

#endif /* DWU_PROC_CRASHES_H */
