/* SPDX-License-Identifier: GPL-2.0-only */
/* The files that traces have passed through, kept for the traces that follow. */
#ifndef DWU_FILES_H
#define DWU_FILES_H

#include <linux/list.h>

#include "program/program.h"
#include "program/space.h"
#include "user/memory.h"

/* @bytes and @count are of all that is kept; the other two are what this trace may add. */
struct dwu_files {
	struct list_head all;
	size_t bytes;
	unsigned int count;
	size_t max_bytes;
	unsigned int max_count;
	struct dwu_rows rows;
};

void dwu_files_init(struct dwu_files *files);
void dwu_files_clear(struct dwu_files *files);

/* Call before each trace. It ends the life of earlier locations. */
void dwu_files_start_trace(struct dwu_files *files);

/* As the @locate of struct dwu_space. */
enum dwu_stop dwu_files_locate(struct dwu_files *files, struct dwu_remote *remote, u64 address,
			       struct dwu_location *location, s64 *budget);

#endif /* DWU_FILES_H */
