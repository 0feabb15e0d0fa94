// SPDX-License-Identifier: GPL-2.0-only
/* A direct-mapped cache. Formatting a trace costs more than taking it. */

#include <linux/hash.h>

#include "proc/memo.h"

static struct dwu_memo_entry *entry_for(struct dwu_memo *memo, const struct dwu_trace *trace)
{
	unsigned int i;
	u64 sum = 0;

	if (trace->stop != DWU_COMPLETE || trace->nr_frames > DWU_MEMO_FRAMES)
		return NULL;
	for (i = 0; i < trace->nr_frames; i++)
		sum += trace->frames[i].pc;
	return &memo->entries[hash_64(sum, DWU_MEMO_BITS)];
}

void dwu_memo_clear(struct dwu_memo *memo)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(memo->entries); i++)
		memo->entries[i].size = 0;
}

bool dwu_memo_replay(struct dwu_memo *memo, const struct dwu_trace *trace, struct seq_file *file)
{
	const struct dwu_memo_entry *entry = entry_for(memo, trace);

	if (!entry || !entry->size || entry->nr_frames != trace->nr_frames ||
	    memcmp(entry->frames, trace->frames, trace->nr_frames * sizeof(trace->frames[0])))
		return false;
	seq_write(file, entry->text, entry->size);
	return true;
}

void dwu_memo_keep(struct dwu_memo *memo, const struct dwu_trace *trace, struct seq_file *file,
		   size_t start)
{
	struct dwu_memo_entry *entry = entry_for(memo, trace);
	size_t size = file->count - start;

	/* An indented line is detail, which may depend on registers and on the stack. */
	if (!entry || seq_has_overflowed(file) || size > sizeof(entry->text) ||
	    strnstr(file->buf + start, "\n  ", size))
		return;
	entry->nr_frames = trace->nr_frames;
	entry->size = size;
	memcpy(entry->frames, trace->frames, trace->nr_frames * sizeof(trace->frames[0]));
	memcpy(entry->text, file->buf + start, size);
}
