// SPDX-License-Identifier: GPL-2.0-only
/* A hash set of rules. */

#include "table/rules.h"
#include "table/table.h"

struct dwu_shared_rule {
	struct dwu_shared_rule *next;
	u32 number;
	u32 nr_words;
	u64 words[];
};

static u64 word_of(const struct dwu_rule *rule, size_t i)
{
	return get_unaligned_le64((const u8 *)rule + i * sizeof(u64));
}

static bool holds(const struct dwu_shared_rule *shared, const struct dwu_rule *rule, u32 nr_words)
{
	const u64 *word = shared->words, *end = word + nr_words;
	const u8 *other = (const u8 *)rule;

	/* The second word holds the count, so rules of different sizes differ in time. */
	for (; *word == get_unaligned_le64(other); other += sizeof(u64))
		if (++word == end)
			return true;
	return false;
}

static noinline int add_new(struct dwu_rules *rules, struct dwu_shared_rule **bucket,
			    const struct dwu_rule *rule)
{
	size_t size = dwu_rule_size(rule);
	struct dwu_shared_rule *shared;

	if (rules->count == DWU_MAX_RULES)
		return -E2BIG;
	shared = dwu_alloc(1, sizeof(*shared) + size);
	if (!shared)
		return -ENOMEM;
	shared->next = *bucket;
	shared->number = ++rules->count;
	shared->nr_words = size / sizeof(u64);
	memcpy(shared->words, rule, size);
	*bucket = shared;
	rules->bytes += size;
	return shared->number;
}

int dwu_rules_add(struct dwu_rules *rules, const struct dwu_rule *rule)
{
	const u64 odd = 0x9e3779b97f4a7c15ULL;
	u32 nr_words = dwu_rule_size(rule) / sizeof(u64);
	struct dwu_shared_rule **bucket, *shared;
	u64 hash = 0;
	size_t i;

	for (i = 0; i < nr_words; i++)
		hash = (hash + word_of(rule, i)) * odd;
	bucket = &rules->buckets[hash >> (64 - DWU_RULE_HASH_BITS)];
	for (shared = *bucket; shared; shared = shared->next)
		if (holds(shared, rule, nr_words))
			return shared->number;
	return add_new(rules, bucket, rule);
}

void dwu_rules_store(const struct dwu_rules *rules, u8 *room, const struct dwu_rule **index)
{
	const struct dwu_shared_rule *shared;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(rules->buckets); i++) {
		for (shared = rules->buckets[i]; shared; shared = shared->next) {
			struct dwu_rule *rule = (struct dwu_rule *)room;

			memcpy(room, shared->words, shared->nr_words * sizeof(u64));
			dwu_rule_mark_plain(rule);
			index[shared->number] = rule;
			room += shared->nr_words * sizeof(u64);
		}
	}
}

void dwu_rules_free(struct dwu_rules *rules)
{
	struct dwu_shared_rule *shared, *next;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(rules->buckets); i++) {
		for (shared = rules->buckets[i]; shared; shared = next) {
			next = shared->next;
			kvfree(shared);
		}
	}
}
