/* SPDX-License-Identifier: GPL-2.0-only */
/* One thread's entry in backtrace, tasks or blocked. */
#ifndef DWU_THREAD_H
#define DWU_THREAD_H

#include "proc/memo.h"
#include "proc/moment.h"
#include "proc/reader.h"
#include "report/names.h"
#include "user/tracer.h"

/*
 * Scratch space and caches for all the threads that are read through one descriptor.
 * With @only_state or @born_before set, threads in other states or younger ones are passed over.
 */
struct dwu_thread_printer {
	char only_state;
	u64 born_before;
	bool kernel_only;
	struct dwu_moment moment;
	struct dwu_user_tracer user;
	struct dwu_report report;
	struct dwu_names names;
	struct dwu_memo memo;
	unsigned long code_generation;
	unsigned long expiry;
};

void dwu_thread_printer_init(struct dwu_thread_printer *printer);
void dwu_thread_printer_destroy(struct dwu_thread_printer *printer);

/*
 * Print the thread @pid. Return 0, -ESRCH if the reader's PID namespace
 * has no such thread, or -EINTR for a fatal signal.
 */
int dwu_thread_print(struct dwu_thread_printer *printer, struct seq_file *file, struct pid *pid);

#endif /* DWU_THREAD_H */
