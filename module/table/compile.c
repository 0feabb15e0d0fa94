// SPDX-License-Identifier: GPL-2.0-only
/* Compiles CFI into a table. Whatever can go wrong with CFI goes wrong here, at load time. */

#include "dwarf/rows.h"
#include "table/functions.h"
#include "table/rules.h"
#include "table/table.h"

#define NO_CFI 0

/**
 * struct compiler - a table under construction
 * @input: what it is made from
 * @functions: the FDEs, of which those before @next_function are done
 * @next_function: see @functions
 * @draft: the table, in arrays that are large enough for any outcome
 * @nr_blocks: the blocks of all spans
 * @next_block: the first block whose index entry is not yet set
 * @covered: the address at which the last row ends
 * @rules: the distinct rules
 * @rows: the FDE being run
 */
struct compiler {
	const struct dwu_table_input *input;
	struct dwu_functions functions;
	u32 next_function;
	struct dwu_table draft;
	u32 nr_blocks;
	u32 next_block;
	u64 covered;
	struct dwu_rules rules;
	struct dwu_rows rows;
};

static int compare_spans(const void *left, const void *right)
{
	const struct dwu_span *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

static int lay_out_spans(struct compiler *c, struct dwu_error *error)
{
	struct dwu_span *spans = dwu_alloc(c->input->nr_spans, sizeof(*spans));
	u64 end = 0;
	u32 i;

	if (!spans)
		return dwu_out_of_memory(error);
	c->draft.spans = spans;
	for (i = 0; i < c->input->nr_spans; i++)
		if (c->input->spans[i].size)
			spans[c->draft.nr_spans++] = c->input->spans[i];
	sort(spans, c->draft.nr_spans, sizeof(*spans), compare_spans, NULL);

	for (i = 0; i < c->draft.nr_spans; i++) {
		if (spans[i].start < end || check_add_overflow(spans[i].start, spans[i].size, &end))
			return dwu_fail(error, -EINVAL, "its code sections overlap");
		if (spans[i].size > DWU_MAX_TEXT_BYTES - (u64)c->nr_blocks * DWU_BLOCK_SIZE)
			return dwu_fail(error, -E2BIG, "it has more than %lu MiB of code",
					DWU_MAX_TEXT_BYTES >> 20);
		spans[i].first_block = c->nr_blocks;
		c->nr_blocks += DIV_ROUND_UP(spans[i].size, DWU_BLOCK_SIZE);
	}
	return 0;
}

static int allocate_rows(struct compiler *c, struct dwu_error *error)
{
	/*
	 * A new rule takes an advance and a change. Besides those, an FDE can
	 * add its first row, a refusal and a gap, and a span a gap.
	 */
	size_t most = c->functions.program_bytes / 2 + 3UL * c->functions.count + c->draft.nr_spans;

	if (most > DWU_MAX_ROWS)
		return dwu_fail(error, -E2BIG, "its CFI may have more than %lu rows", DWU_MAX_ROWS);
	c->draft.blocks = dwu_alloc(c->nr_blocks + 1, sizeof(*c->draft.blocks));
	c->draft.row_offsets = dwu_alloc(most, sizeof(*c->draft.row_offsets));
	c->draft.row_rules = dwu_alloc(most, sizeof(*c->draft.row_rules));
	if (!c->draft.blocks || !c->draft.row_offsets || !c->draft.row_rules)
		return dwu_out_of_memory(error);
	return 0;
}

static void index_blocks(struct compiler *c, u32 last)
{
	while (c->next_block <= last)
		c->draft.blocks[c->next_block++] = c->draft.nr_rows;
}

/* Let @rule hold from @c->covered to @end. */
static __always_inline void cover(struct compiler *c, const struct dwu_span *span, u64 end,
				  u16 rule)
{
	struct dwu_table *draft = &c->draft;
	u64 offset = c->covered - span->start;

	if (end == c->covered)
		return;
	c->covered = end;
	if (offset && draft->row_rules[draft->nr_rows - 1] == rule)
		return;
	index_blocks(c, span->first_block + offset / DWU_BLOCK_SIZE);
	draft->row_offsets[draft->nr_rows] = offset % DWU_BLOCK_SIZE;
	draft->row_rules[draft->nr_rows++] = rule;
}

static int compile_function(struct compiler *c, const struct dwu_span *span,
			    const struct dwu_fde_start *function)
{
	const struct dwu_cfi *cfi = &c->input->sections[function->section];
	struct dwu_fde fde;
	int rule, err;

	err = dwu_functions_read(&c->functions, cfi, function->offset, &fde);
	if (err)
		return err;
	fde.end = min(fde.end, span->start + span->size);
	cover(c, span, fde.start, NO_CFI);
	dwu_rows_start(&c->rows, cfi, &c->functions.cie, &fde);
	while (dwu_rows_next(&c->rows)) {
		rule = dwu_rules_add(&c->rules, &c->rows.rule);
		if (rule < 0)
			return rule;
		cover(c, span, c->rows.end, rule);
	}
	if (c->rows.refusal)
		c->draft.nr_refused++;
	return 0;
}

static int compile_span(struct compiler *c, const struct dwu_span *span)
{
	c->covered = span->start;
	for (; c->next_function < c->functions.count; c->next_function++) {
		const struct dwu_fde_start *function = &c->functions.all[c->next_function];
		int err;

		if (function->start >= span->start + span->size)
			break;
		if (function->start < c->covered)
			continue;
		err = compile_function(c, span, function);
		if (err)
			return err;
		if (c->next_function % 1024 == 0)
			cond_resched();
	}
	cover(c, span, span->start + span->size, NO_CFI);
	return 0;
}

static int compile_spans(struct compiler *c, struct dwu_error *error)
{
	int err = 0;
	u32 i;

	for (i = 0; i < c->draft.nr_spans && !err; i++)
		err = compile_span(c, &c->draft.spans[i]);
	if (err == -E2BIG)
		return dwu_fail(error, err, "its CFI has more than %u distinct rules",
				DWU_MAX_RULES);
	if (err)
		return dwu_out_of_memory(error);
	if (!c->rules.count)
		return dwu_fail(error, -ENODATA, "its CFI covers none of its code");
	index_blocks(c, c->nr_blocks);
	return 0;
}

static void *append(u8 **room, const void *from, size_t size)
{
	void *to = memcpy(*room, from, size);

	*room += size;
	return to;
}

/* Copy the draft into one allocation of the exact size, the most strictly aligned parts first. */
static struct dwu_table *finish(const struct compiler *c)
{
	const struct dwu_table *draft = &c->draft;
	size_t index = (c->rules.count + 1UL) * sizeof(*draft->rules);
	size_t spans = draft->nr_spans * sizeof(*draft->spans);
	size_t blocks = (c->nr_blocks + 1UL) * sizeof(*draft->blocks);
	size_t row_rules = draft->nr_rows * sizeof(*draft->row_rules);
	size_t bytes = sizeof(*draft) + index + c->rules.bytes + spans + blocks + row_rules +
		       draft->nr_rows;
	/* Rules are stored short, but the last must still lie within the allocation as a whole. */
	u8 *room = dwu_alloc(1, bytes + sizeof(struct dwu_rule));
	struct dwu_table *table;

	if (!room)
		return NULL;
	table = append(&room, draft, sizeof(*draft));
	table->bytes = bytes;
	table->nr_rules = c->rules.count;
	table->nr_refused += c->functions.nr_unsupported;
	table->rules = (const struct dwu_rule **)room;
	dwu_rules_store(&c->rules, room + index, table->rules);
	room += index + c->rules.bytes;
	table->spans = append(&room, draft->spans, spans);
	table->blocks = append(&room, draft->blocks, blocks);
	table->row_rules = append(&room, draft->row_rules, row_rules);
	table->row_offsets = append(&room, draft->row_offsets, draft->nr_rows);
	return table;
}

int dwu_table_compile(const struct dwu_table_input *input, struct dwu_table **table,
		      struct dwu_error *error)
{
	struct compiler *c = dwu_alloc(1, sizeof(*c));
	int err;

	if (!c)
		return dwu_out_of_memory(error);
	c->input = input;
	err = lay_out_spans(c, error) ?: dwu_functions_index(&c->functions, input, error) ?:
	      allocate_rows(c, error) ?: compile_spans(c, error);
	kvfree(c->functions.all);
	if (!err) {
		*table = finish(c);
		if (!*table)
			err = dwu_out_of_memory(error);
	}
	dwu_rules_free(&c->rules);
	kvfree(c->draft.row_rules);
	kvfree(c->draft.row_offsets);
	kvfree(c->draft.blocks);
	kvfree(c->draft.spans);
	kvfree(c);
	return err;
}
