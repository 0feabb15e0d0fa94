/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Threads draft records that point at each other; equal drafts become one
 * record. Offsets are given out afterwards, in an order that no thread affects.
 */
#ifndef DWU_RECORDS_H
#define DWU_RECORDS_H

#include "source/format.h"
#include "tools/dwunwind/util.h"

/* The offset of @to is to be inserted before byte @at. */
struct dwu_reference {
	size_t at;
	struct dwu_record *to;
};

struct dwu_draft {
	DWU_DECLARE_ARRAY(u8, bytes);
	DWU_DECLARE_ARRAY(struct dwu_reference, references);
};

struct dwu_record {
	struct dwu_record *next;
	enum dwu_part part;
	u32 hash;
	u32 size;
	u32 nr_references;
	u32 uses;
	u32 first_use;
	u32 offset;
	/* The bytes follow these. */
	struct dwu_reference references[];
};

struct dwu_records {
	struct dwu_record **buckets;
	size_t nr_buckets;
	DWU_DECLARE_ARRAY(struct dwu_record *, used[DWU_NR_PARTS]);
};

static inline void dwu_put_u8(struct dwu_draft *draft, u8 byte)
{
	*dwu_append(&draft->bytes) = byte;
}

void dwu_put_bytes(struct dwu_draft *draft, const void *bytes, size_t size);
void dwu_put_uleb(struct dwu_draft *draft, u64 value);
void dwu_put_sleb(struct dwu_draft *draft, s64 value);
void dwu_put_string(struct dwu_draft *draft, const char *text);
void dwu_put_reference(struct dwu_draft *draft, struct dwu_record *to);
/* Both move all of @tail to the end of @draft; a block has its length in front. */
void dwu_put_draft(struct dwu_draft *draft, struct dwu_draft *tail);
void dwu_put_block(struct dwu_draft *draft, struct dwu_draft *tail);
void dwu_draft_free(struct dwu_draft *draft);

void dwu_records_init(struct dwu_records *records, size_t expected);
void dwu_records_free(struct dwu_records *records);

/* Safe in any thread. The first empties @draft for its next use. */
struct dwu_record *dwu_record(struct dwu_records *records, enum dwu_part part,
			      struct dwu_draft *draft);
struct dwu_record *dwu_string_record(struct dwu_records *records, const char *text);

/* Have @record, and all that it refers to, written. */
void dwu_record_use(struct dwu_records *records, struct dwu_record *record);
void dwu_records_write(struct dwu_records *records, struct dwu_draft parts[DWU_NR_PARTS]);

#endif /* DWU_RECORDS_H */
