/* SPDX-License-Identifier: GPL-2.0-only */
/* The text of recent kernel traces. Most threads sleep in one of a few places. */
#ifndef DWU_MEMO_H
#define DWU_MEMO_H

#include <linux/seq_file.h>

#include "trace/trace.h"

#define DWU_MEMO_BITS	5
#define DWU_MEMO_FRAMES	24

/* Empty if @size is 0. */
struct dwu_memo_entry {
	unsigned int nr_frames;
	unsigned int size;
	struct dwu_frame frames[DWU_MEMO_FRAMES];
	char text[1024];
};

struct dwu_memo {
	struct dwu_memo_entry entries[BIT(DWU_MEMO_BITS)];
};

void dwu_memo_clear(struct dwu_memo *memo);

/* Print @trace as one with the same frames was printed, or return false. */
bool dwu_memo_replay(struct dwu_memo *memo, const struct dwu_trace *trace, struct seq_file *file);

/* Remember that @trace is what @file has from @start on, if that follows from its frames alone. */
void dwu_memo_keep(struct dwu_memo *memo, const struct dwu_trace *trace, struct seq_file *file,
		   size_t start);

#endif /* DWU_MEMO_H */
