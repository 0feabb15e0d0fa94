// SPDX-License-Identifier: GPL-2.0-only
/* Failing allocations, and what must hold of any table. */

#include "fuzz.h"

#define MAX_ALLOCATION BIT(20)

static unsigned int allocations_until_failure;

void dwu_fuzz_fail_allocation(unsigned int nth)
{
	allocations_until_failure = nth;
}

/* The linker sends every call of calloc() here. */
void *__wrap_calloc(size_t count, size_t size)
{
	size_t bytes;
	void *memory;

	if (allocations_until_failure && !--allocations_until_failure)
		return NULL;
	if (check_mul_overflow(count, size, &bytes) || bytes > MAX_ALLOCATION)
		return NULL;
	memory = malloc(bytes);
	/* A plain memset() would be folded with the malloc() into a call of calloc(). */
	explicit_bzero(memory, bytes);
	return memory;
}

void *dwu_fuzz_copy(const void *bytes, size_t size)
{
	return memcpy(malloc(size), bytes, size);
}

/* The crash path indexes registers with these fields, unchecked. */
static void check_rule(const struct dwu_rule *rule)
{
	u32 i;

	assert(rule->count <= DWU_NR_REGS && rule->return_reg < DWU_NR_REGS);
	assert(rule->cfa.base != DWU_BASE_CFA);
	for (i = 0; i < rule->count; i++) {
		assert(rule->saved[i].reg < DWU_NR_REGS);
		assert(!i || rule->saved[i - 1].reg < rule->saved[i].reg);
	}
}

static void check_block(const struct dwu_table *table, const struct dwu_span *span, u64 offset)
{
	const u32 *block = &table->blocks[span->first_block + offset / DWU_BLOCK_SIZE];
	u32 row;

	assert(block[0] <= block[1] && block[1] <= table->nr_rows);
	for (row = block[0]; row < block[1]; row++) {
		assert(offset + table->row_offsets[row] < span->size);
		assert(table->row_rules[row] <= table->nr_rules);
		assert(dwu_table_lookup(table, span->start + offset + table->row_offsets[row]) ==
		       table->rules[table->row_rules[row]]);
	}
}

static void check_span(const struct dwu_table *table, const struct dwu_span *span)
{
	const struct dwu_span *last = &table->spans[table->nr_spans - 1];
	u64 offset, end = span->start + span->size;

	assert(!table->row_offsets[table->blocks[span->first_block]]);
	for (offset = 0; offset < span->size; offset += DWU_BLOCK_SIZE)
		check_block(table, span, offset);
	if (span == table->spans)
		assert(!dwu_table_lookup(table, span->start - 1));
	if (span == last || span[1].start != end)
		assert(!dwu_table_lookup(table, end));
}

void dwu_fuzz_check_table(int err, struct dwu_table *table, const struct dwu_error *error)
{
	u32 i;

	if (err) {
		assert(err < 0 && error->text[0]);
		return;
	}
	assert(!table->rules[0]);
	for (i = 1; i <= table->nr_rules; i++)
		check_rule(table->rules[i]);
	for (i = 0; i < table->nr_spans; i++)
		check_span(table, &table->spans[i]);
	kvfree(table);
}
