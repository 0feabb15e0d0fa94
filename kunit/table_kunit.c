// SPDX-License-Identifier: GPL-2.0-only
/* Compiling CFI into a table, and looking it up. */

#include "table/rules.h"
#include "table/table.h"
#include "writer.h"

#define NO_CFI	(-1)
#define REFUSED	(-2)

static const struct dwu_span text = { 0x1000, 0x1000 };

struct fixture {
	struct dwu_writer *writer;
	struct dwu_table *table;
	struct dwu_error error;
};

/* Its section starts with dwu_put_cie(). */
static struct fixture *fixture(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	f->writer = dwu_writer(test);
	dwu_put_cie(f->writer);
	return f;
}

/* The tests tell rules apart by the size of their frames. */
static void put_function(struct dwu_writer *writer, u64 start, u64 size, u8 frame_size)
{
	dwu_put_fde(writer, 0, start, size, CODE_OF(DW_CFA_def_cfa_offset, frame_size));
}

static int frame_size_at(const struct fixture *f, u64 address)
{
	const struct dwu_rule *rule = dwu_table_lookup(f->table, address);

	return !rule ? NO_CFI : rule->cfa.how == DWU_UNDEFINED ? REFUSED : rule->cfa.offset;
}

static int compile(struct fixture *f, const struct dwu_span *spans, unsigned int nr_spans)
{
	struct dwu_cfi cfi = dwu_written_cfi(f->writer);
	struct dwu_table_input input = { &cfi, 1, spans, nr_spans };

	return dwu_table_compile(&input, &f->table, &f->error);
}

static void equal_rules_and_rows_are_shared(struct kunit *test)
{
	struct dwu_writer *printed = dwu_writer(test);
	struct fixture *f = fixture(test);

	put_function(f->writer, 0x1020, 0x10, 16);
	put_function(f->writer, 0x1000, 0x10, 16);
	put_function(f->writer, 0x1010, 0x10, 16);
	put_function(f->writer, 0x1800, 0x10, 16);
	KUNIT_ASSERT_EQ(test, compile(f, &text, 1), 0);
	KUNIT_EXPECT_EQ(test, f->table->nr_rules, 1);
	KUNIT_EXPECT_EQ(test, f->table->nr_rows, 4);
	dwu_print_rule(printed, dwu_table_lookup(f->table, 0x180f));
	KUNIT_EXPECT_STREQ(test, dwu_printed(printed), "cfa=r7+16 r16=[cfa-8]");
	kvfree(f->table);
}

static void fdes_are_confined_to_code(struct kunit *test)
{
	struct fixture *f = fixture(test);

	put_function(f->writer, 0, 0x1800, 16);
	put_function(f->writer, 0x1ff0, 0x100, 24);
	put_function(f->writer, 0x2000, 0x10, 32);
	put_function(f->writer, U64_MAX, 0x1800, 40);
	KUNIT_ASSERT_EQ(test, compile(f, &text, 1), 0);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0), NO_CFI);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x1000), NO_CFI);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x1fff), 24);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x2000), NO_CFI);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, U64_MAX), NO_CFI);
	kvfree(f->table);
}

static void earlier_address_and_section_win(struct kunit *test)
{
	struct fixture *f = fixture(test), *second = fixture(test);
	struct dwu_cfi sections[2];
	struct dwu_table_input input = { sections, 2, &text, 1 };

	put_function(f->writer, 0x1000, 0, 8);
	put_function(f->writer, 0x1000, 0x10, 16);
	put_function(f->writer, 0x1108, 0x10, 24);
	put_function(second->writer, 0x1000, 0x10, 32);
	put_function(second->writer, 0x1100, 0x10, 40);
	sections[0] = dwu_written_cfi(f->writer);
	sections[1] = dwu_written_cfi(second->writer);
	KUNIT_ASSERT_EQ(test, dwu_table_compile(&input, &f->table, &f->error), 0);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x1000), 16);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x1108), 40);
	kvfree(f->table);
}

static u32 put_long_winded_cie(struct dwu_writer *writer)
{
	u32 offset = dwu_put_cie(writer), i;

	for (i = 0; i < 1000; i++)
		dwu_put_int(writer, DW_CFA_nop, 1);
	put_unaligned_le32(writer->size - offset - 4, writer->bytes + offset);
	return offset;
}

static void refusal_spares_other_functions(struct kunit *test)
{
	struct fixture *f = fixture(test);
	u32 future = dwu_put_entry(f->writer, U32_MAX, CODE_OF(9, 0, CIE_FACTORS));

	dwu_put_fde(f->writer, 0, 0x1000, 0x10, CODE_OF(DW_CFA_advance_loc + 4, 0x3f));
	put_function(f->writer, 0x1010, 0x10, 16);
	dwu_put_fde(f->writer, future, 0x1020, 0x10, CODE_OF(DW_CFA_nop));
	dwu_put_fde(f->writer, put_long_winded_cie(f->writer), 0x1030, 0x10, CODE_OF(DW_CFA_nop));
	KUNIT_ASSERT_EQ(test, compile(f, &text, 1), 0);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x1003), 8);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x1004), REFUSED);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x100f), REFUSED);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x1010), 16);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x1020), NO_CFI);
	KUNIT_EXPECT_EQ(test, frame_size_at(f, 0x1030), NO_CFI);
	KUNIT_EXPECT_EQ(test, f->table->nr_refused, 3);
	kvfree(f->table);
}

static void damaged_framing_is_located(struct kunit *test)
{
	struct fixture *f = fixture(test);

	put_function(f->writer, 0x1000, 0x10, 16);
	f->writer->size--;
	KUNIT_EXPECT_EQ(test, compile(f, &text, 1), -EINVAL);
	KUNIT_EXPECT_STREQ(test, f->error.text, ".debug_frame is damaged at offset 0x12");
}

static void impossible_code_is_refused(struct kunit *test)
{
	static const struct dwu_span overlapping[] = { { 0x1000, 0x101 }, { 0x1100, 0x100 } };
	static const struct dwu_span wrapping = { U64_MAX - 15, 32 }, elsewhere = { 0x9000, 16 };
	static const struct dwu_span huge[] = { { 0, 1 }, { 0x1000, DWU_MAX_TEXT_BYTES } };
	struct fixture *f = fixture(test);

	put_function(f->writer, 0x1000, 0x10, 16);
	KUNIT_EXPECT_EQ(test, compile(f, overlapping, 2), -EINVAL);
	KUNIT_EXPECT_EQ(test, compile(f, &wrapping, 1), -EINVAL);
	KUNIT_EXPECT_EQ(test, compile(f, huge, 2), -E2BIG);
	KUNIT_EXPECT_EQ(test, compile(f, &elsewhere, 1), -ENODATA);
	KUNIT_EXPECT_EQ(test, compile(f, NULL, 0), -ENODATA);
}

static void rule_numbers_fit_16_bits(struct kunit *test)
{
	struct dwu_rules *rules = kunit_kzalloc(test, sizeof(*rules), GFP_KERNEL);
	struct dwu_rule rule = {};

	KUNIT_ASSERT_NOT_NULL(test, rules);
	while (dwu_rules_add(rules, &rule) == rule.cfa.offset + 1 && rule.cfa.offset <= U16_MAX)
		rule.cfa.offset++;
	KUNIT_EXPECT_EQ(test, rule.cfa.offset, U16_MAX);
	KUNIT_EXPECT_EQ(test, dwu_rules_add(rules, &rule), -E2BIG);
	rule.cfa.offset = 41;
	KUNIT_EXPECT_EQ(test, dwu_rules_add(rules, &rule), 42);
	dwu_rules_free(rules);
}

#define MODEL_BASE	0xffffffff81000000ULL
#define MODEL_BYTES	4096
#define MODEL_SPANS	4
#define MODEL_FUNCTIONS	40

/* The naive table: a frame size for each byte. */
struct model {
	u64 random;
	s8 frame_size[MODEL_BYTES];
	struct dwu_span spans[MODEL_SPANS];
};

/* Write an FDE with random rows, and note them in @model. */
static void invent_function(struct model *model, struct dwu_writer *writer, u32 start, u32 size)
{
	struct dwu_code program = {};
	u32 at = 0, rows = dwu_random(&model->random, 10);

	memset(model->frame_size + start, 8, size);
	while (rows--) {
		u8 advance = dwu_random(&model->random, 64);
		u8 frame_size = 8 * dwu_random(&model->random, 4);

		program.bytes[program.size++] = DW_CFA_advance_loc + advance;
		program.bytes[program.size++] = DW_CFA_def_cfa_offset;
		program.bytes[program.size++] = frame_size;
		at += advance;
		if (at < size)
			memset(model->frame_size + start + at, frame_size, size - at);
	}
	dwu_put_fde(writer, 0, MODEL_BASE + start, size, &program);
}

/* Half of the gaps are empty, so that neighbours often touch. */
static u32 invent_gap(struct model *model)
{
	return dwu_random(&model->random, 2) ? dwu_random(&model->random, 300) : 0;
}

static void invent_span(struct model *model, struct dwu_writer *writer, u32 number)
{
	u32 end = (number + 1) * (MODEL_BYTES / MODEL_SPANS) - invent_gap(model);
	u32 at = number * (MODEL_BYTES / MODEL_SPANS) + invent_gap(model);
	u32 count;

	model->spans[number] = (struct dwu_span){ MODEL_BASE + at, end - at };
	for (count = 0; count < MODEL_FUNCTIONS && (at += invent_gap(model)) < end; count++) {
		u32 size = 1 + dwu_random(&model->random, min(end - at, 400U));

		invent_function(model, writer, at, size);
		at += size;
	}
}

static void agrees_with_a_naive_model(struct kunit *test)
{
	struct model *model = kunit_kzalloc(test, sizeof(*model), GFP_KERNEL);
	struct fixture *f = fixture(test);
	u32 cie_size = f->writer->size, seed, i;

	KUNIT_ASSERT_NOT_NULL(test, model);
	for (seed = 1; seed <= 100; seed++) {
		model->random = seed;
		memset(model->frame_size, NO_CFI, MODEL_BYTES);
		f->writer->size = cie_size;
		/* Out of order, as a linker leaves FDEs. */
		for (i = 0; i < MODEL_SPANS; i++)
			invent_span(model, f->writer, (seed + 3 * i) % MODEL_SPANS);
		KUNIT_ASSERT_EQ(test, compile(f, model->spans, MODEL_SPANS), 0);
		for (i = 0; i < MODEL_BYTES; i++)
			if (frame_size_at(f, MODEL_BASE + i) != model->frame_size[i])
				break;
		kvfree(f->table);
		KUNIT_ASSERT_EQ_MSG(test, i, MODEL_BYTES, "seed %u", seed);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(equal_rules_and_rows_are_shared),
	KUNIT_CASE(fdes_are_confined_to_code),
	KUNIT_CASE(earlier_address_and_section_win),
	KUNIT_CASE(refusal_spares_other_functions),
	KUNIT_CASE(damaged_framing_is_located),
	KUNIT_CASE(impossible_code_is_refused),
	KUNIT_CASE(rule_numbers_fit_16_bits),
	KUNIT_CASE(agrees_with_a_naive_model),
	{}
};

static struct kunit_suite table_suite = { .name = "dwu_table", .test_cases = cases };

kunit_test_suite(table_suite);
