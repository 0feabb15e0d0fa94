// SPDX-License-Identifier: GPL-2.0-only

#include "tools/dwunwind/map/records.h"

void dwu_put_bytes(struct dwu_draft *draft, const void *bytes, size_t size)
{
	if (size)
		memcpy(dwu_extend(&draft->bytes, size), bytes, size);
}

void dwu_put_uleb(struct dwu_draft *draft, u64 value)
{
	for (; value >= 0x80; value >>= 7)
		dwu_put_u8(draft, value | 0x80);
	dwu_put_u8(draft, value);
}

void dwu_put_sleb(struct dwu_draft *draft, s64 value)
{
	for (; value < -0x40 || value >= 0x40; value >>= 7)
		dwu_put_u8(draft, value | 0x80);
	dwu_put_u8(draft, value & 0x7f);
}

void dwu_put_string(struct dwu_draft *draft, const char *text)
{
	dwu_put_bytes(draft, text, strlen(text) + 1);
}

void dwu_put_reference(struct dwu_draft *draft, struct dwu_record *to)
{
	*dwu_append(&draft->references) = (struct dwu_reference){ draft->bytes.count, to };
}

static void empty(struct dwu_draft *draft)
{
	draft->bytes.count = 0;
	draft->references.count = 0;
}

void dwu_put_draft(struct dwu_draft *draft, struct dwu_draft *tail)
{
	dwu_for_each(reference, &tail->references) {
		reference->at += draft->bytes.count;
		*dwu_append(&draft->references) = *reference;
	}
	dwu_put_bytes(draft, tail->bytes.at, tail->bytes.count);
	empty(tail);
}

void dwu_put_block(struct dwu_draft *draft, struct dwu_draft *tail)
{
	dwu_put_uleb(draft, tail->bytes.count);
	dwu_put_draft(draft, tail);
}

void dwu_draft_free(struct dwu_draft *draft)
{
	free(draft->bytes.at);
	free(draft->references.at);
}

void dwu_records_init(struct dwu_records *records, size_t expected)
{
	*records = (struct dwu_records){ .nr_buckets = expected + 1 };
	records->buckets = dwu_must(calloc(records->nr_buckets, sizeof(struct dwu_record *)));
}

void dwu_records_free(struct dwu_records *records)
{
	struct dwu_record *record, *next;
	size_t i;

	for (i = 0; i < records->nr_buckets; i++) {
		for (record = records->buckets[i]; record; record = next) {
			next = record->next;
			free(record);
		}
	}
	free(records->buckets);
	for (i = 0; i < DWU_NR_PARTS; i++)
		free(records->used[i].at);
}

static u8 *bytes_of(struct dwu_record *record)
{
	return (u8 *)(record->references + record->nr_references);
}

static size_t content_size(const struct dwu_record *record)
{
	return record->nr_references * sizeof(struct dwu_reference) + record->size;
}

static struct dwu_record *finish(enum dwu_part part, struct dwu_draft *draft)
{
	struct dwu_record head = {
		.part = part, .size = draft->bytes.count, .nr_references = draft->references.count
	};
	struct dwu_record *record = dwu_must(malloc(sizeof(head) + content_size(&head)));
	u32 i;

	*record = head;
	for (i = 0; i < head.nr_references; i++)
		record->references[i] = draft->references.at[i];
	if (head.size)
		memcpy(bytes_of(record), draft->bytes.at, head.size);
	record->hash = crc32_le(part, record->references, content_size(record));
	empty(draft);
	return record;
}

static bool equal(const struct dwu_record *a, const struct dwu_record *b)
{
	return a->hash == b->hash && a->part == b->part && a->size == b->size &&
	       a->nr_references == b->nr_references &&
	       !memcmp(a->references, b->references, content_size(a));
}

struct dwu_record *dwu_record(struct dwu_records *records, enum dwu_part part,
			      struct dwu_draft *draft)
{
	struct dwu_record *record = finish(part, draft), *other;
	struct dwu_record **bucket = &records->buckets[record->hash % records->nr_buckets];

	record->next = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
	do {
		for (other = record->next; other; other = other->next) {
			if (equal(record, other)) {
				free(record);
				return other;
			}
		}
	} while (!__atomic_compare_exchange_n(bucket, &record->next, record, false,
					      __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
	return record;
}

struct dwu_record *dwu_string_record(struct dwu_records *records, const char *text)
{
	struct dwu_draft draft = { .bytes = { (u8 *)text, strlen(text) + 1 } };

	return dwu_record(records, DWU_STRINGS, &draft);
}

void dwu_record_use(struct dwu_records *records, struct dwu_record *record)
{
	u32 i;

	if (record->uses++)
		return;
	record->first_use = records->used[record->part].count;
	*dwu_append(&records->used[record->part]) = record;
	for (i = 0; i < record->nr_references; i++)
		dwu_record_use(records, record->references[i].to);
}

/* The most used records get the offsets that are shortest to write. */
static int by_layout(const void *left, const void *right)
{
	const struct dwu_record *a = *(struct dwu_record **)left, *b = *(struct dwu_record **)right;

	return dwu_order(b->uses, a->uses) ?: dwu_order(a->first_use, b->first_use);
}

static void write_record(struct dwu_record *record, struct dwu_draft *part)
{
	size_t done = 0;
	u32 i;

	record->offset = part->bytes.count;
	for (i = 0; i < record->nr_references; i++) {
		const struct dwu_reference *reference = &record->references[i];

		dwu_put_bytes(part, bytes_of(record) + done, reference->at - done);
		dwu_put_uleb(part, reference->to->offset);
		done = reference->at;
	}
	dwu_put_bytes(part, bytes_of(record) + done, record->size - done);
}

void dwu_records_write(struct dwu_records *records, struct dwu_draft parts[DWU_NR_PARTS])
{
	enum dwu_part part;

	for (part = 0; part < DWU_NR_PARTS; part++) {
		/* Only these are referred to often enough to repay the sorting. */
		if (part == DWU_STRINGS || part == DWU_FUNCTIONS)
			dwu_sort(&records->used[part], by_layout);
		dwu_for_each(record, &records->used[part])
			write_record(*record, &parts[part]);
	}
}
