// SPDX-License-Identifier: GPL-2.0-only
/* CIEs, FDEs and encoded pointers. */

#include "writer.h"

#define LINKED_AT 0x10000

/* Each pointer lies one byte into its section. */
static const struct pointer_case {
	u8 encoding;
	struct dwu_code code;
	u64 value;
} pointers[] = {
	{ 0x00, CODE(1, 2, 3, 4, 5, 6, 7, 0x88), 0x8807060504030201 },
	{ 0x01, CODE(0xff, 0x7f), 0x3fff },
	{ 0x02, CODE(0xfe, 0xff), 0xfffe },
	{ 0x03, CODE(0xfe, 0xff, 0xff, 0xff), 0xfffffffe },
	{ 0x04, CODE(1, 0, 0, 0, 0, 0, 0, 2), 0x0200000000000001 },
	{ 0x08, CODE(0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff), -2 },
	{ 0x09, CODE(SLEB(-2)), -2 },
	{ 0x0a, CODE(0xfe, 0xff), -2 },
	{ 0x0b, CODE(0xfe, 0xff, 0xff, 0xff), -2 },
	{ 0x0c, CODE(0xfe, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff), -2 },
	{ 0x1b, CODE(0xf0, 0xff, 0xff, 0xff), LINKED_AT + 1 - 16 },
	{ 0x12, CODE(16, 0), LINKED_AT + 1 + 16 },
	{ 0x3b, CODE(0xf0, 0xff, 0xff, 0xff), LINKED_AT - 16 },
	{ 0x50, CODE(9, 9, 9, 9, 9, 9, 9, 5, 0, 0, 0, 0, 0, 0, 0), 5 },
};

static u64 read_pointer(const struct dwu_code *code, u8 encoding, size_t size, bool *failed)
{
	/* The size is the byte before the pointer. */
	struct dwu_cfi cfi = { (const u8 *)code, size + 1, LINKED_AT };
	struct dwu_cursor cursor = dwu_cursor(code->bytes, size);
	u64 value = dwu_pointer(&cfi, &cursor, encoding);

	*failed = cursor.failed;
	return value;
}

static void pointer_encodings(struct kunit *test)
{
	const struct pointer_case *p;
	bool failed;

	for (p = pointers; p < pointers + ARRAY_SIZE(pointers); p++) {
		u64 value = read_pointer(&p->code, p->encoding, p->code.size, &failed);

		KUNIT_EXPECT_EQ_MSG(test, value, p->value, "encoding %#x", p->encoding);
		KUNIT_EXPECT_FALSE(test, failed);
		read_pointer(&p->code, p->encoding, p->code.size - 1, &failed);
		KUNIT_EXPECT_EQ_MSG(test, failed, true, "encoding %#x cut short", p->encoding);
	}
}

static void pointer_encodings_without_meaning(struct kunit *test)
{
	static const u8 encodings[] = { 0x05, 0x0f, 0x20, 0x40, 0x60, 0x9b, 0xff };
	bool failed;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(encodings); i++) {
		read_pointer(&pointers[0].code, encodings[i], 8, &failed);
		KUNIT_EXPECT_EQ_MSG(test, failed, true, "encoding %#x", encodings[i]);
	}
}

/* Parse the CIE @body, and describe it. Every case that has a program ends it in 0xaa. */
static const char *describe_cie(struct dwu_writer *text, const struct dwu_code *body)
{
	struct dwu_writer *writer = dwu_writer(text->test);
	struct dwu_cfi cfi;
	struct dwu_cie cie;
	int err;

	dwu_put_entry(writer, U32_MAX, body);
	cfi = dwu_written_cfi(writer);
	err = dwu_cie_parse(&cfi, 0, &cie);
	if (err)
		return err == -EOPNOTSUPP ? "unsupported" : err == -EINVAL ? "damaged" : "?";
	KUNIT_EXPECT_EQ(text->test, dwu_left(&cie.program), 1);
	KUNIT_EXPECT_EQ(text->test, dwu_u8(&cie.program), 0xaa);
	dwu_print(text, "%llu %lld r%llu %02x%s", cie.code_alignment, cie.data_alignment,
		  cie.return_reg, cie.pointer_encoding, cie.signal_frame ? " signal" : "");
	return dwu_printed(text);
}

static const struct cie_case {
	struct dwu_code body;
	const char *expected;
} versions[] = {
	{ CODE(1, 0, 4, SLEB(-4), 0x81, 0xaa), "4 -4 r129 00" },
	{ CODE(3, 0, 4, SLEB(-4), 0x82, 0x01, 0xaa), "4 -4 r130 00" },
	{ CODE(4, 0, 8, 0, 0x80, 0x01, 8, 30, 0xaa), "128 8 r30 00" },
	{ CODE(4, 0, 4, 0, CIE_FACTORS, 0xaa), "unsupported" },
	{ CODE(4, 0, 8, 2, CIE_FACTORS, 0xaa), "unsupported" },
	{ CODE(0, 0, CIE_FACTORS, 0xaa), "unsupported" },
	{ CODE(2, 0, CIE_FACTORS, 0xaa), "unsupported" },
	{ CODE(5, 0, 8, 0, CIE_FACTORS, 0xaa), "unsupported" },
}, augmentations[] = {
	{ CODE(1, 'z', 0, CIE_FACTORS, 0, 0xaa), "1 -8 r16 00" },
	{ CODE(1, 'z', 'R', 0, CIE_FACTORS, 1, 0x1b, 0xaa), "1 -8 r16 1b" },
	{ CODE(1, 'z', 'R', 0, CIE_FACTORS, 3, 0x03, 0, 0, 0xaa), "1 -8 r16 03" },
	{ CODE(1, 'z', 'R', 'S', 0, CIE_FACTORS, 1, 0x1b, 0xaa), "1 -8 r16 1b signal" },
	{ CODE(4, 'S', 0, 8, 0, CIE_FACTORS, 0xaa), "1 -8 r16 00 signal" },
	{ CODE(1, 'z', 'B', 'G', 'R', 0, CIE_FACTORS, 1, 0x1c, 0xaa), "1 -8 r16 1c" },
	{ CODE(1, 'z', 'P', 'L', 'R', 0, CIE_FACTORS, 7, 0x9b, 1, 2, 3, 4, 0x03, 0x1b, 0xaa),
	  "1 -8 r16 1b" },
	{ CODE(1, 'z', 'P', 'R', 0, CIE_FACTORS, 2, 0xff, 0x1b, 0xaa), "1 -8 r16 1b" },
	{ CODE(1, 'z', 'R', 'X', 0, CIE_FACTORS, 1, 0x1b, 0xaa), "unsupported" },
	{ CODE(1, 'e', 'h', 0, CIE_FACTORS, 0xaa), "unsupported" },
	{ CODE(1, 'z', 'R', 0, CIE_FACTORS, 1, 0x2b, 0xaa), "unsupported" },
	{ CODE(1, 'z', 'R', 0, CIE_FACTORS, 1, 0x3b, 0xaa), "unsupported" },
	{ CODE(1, 'z', 'R', 0, CIE_FACTORS, 1, 0x9b, 0xaa), "unsupported" },
	{ CODE(1, 'S', 'S', 'S', 'S', 'S', 'S', 'S', 'S', 'S', 'S', 'S', 'S', 'S', 'S', 'S', 'S', 0,
	       CIE_FACTORS, 0xaa), "unsupported" },
}, damaged[] = {
	{ CODE(1), "damaged" },
	{ CODE(1, 'z', 'R'), "damaged" },
	{ CODE(4, 0), "damaged" },
	{ CODE(1, 0, 1, SLEB(-8)), "damaged" },
	{ CODE(1, 'R', 0, CIE_FACTORS, 0x1b), "damaged" },
	{ CODE(1, 'z', 'R', 0, CIE_FACTORS, 0, 0x1b), "damaged" },
	{ CODE(1, 'z', 'R', 0, CIE_FACTORS, 9, 0x1b), "damaged" },
	{ CODE(1, 'z', 'P', 0, CIE_FACTORS, 3, 0x1b, 1, 2), "damaged" },
};

static void check_cies(struct kunit *test, const struct cie_case *cies, size_t count)
{
	struct dwu_writer *text = dwu_writer(test);
	size_t i;

	for (i = 0; i < count; i++)
		KUNIT_EXPECT_STREQ_MSG(test, describe_cie(text, &cies[i].body), cies[i].expected,
				       "case %zu", i);
}

static void cie_versions(struct kunit *test)
{
	check_cies(test, versions, ARRAY_SIZE(versions));
}

static void cie_augmentations(struct kunit *test)
{
	check_cies(test, augmentations, ARRAY_SIZE(augmentations));
}

static void cie_damage(struct kunit *test)
{
	check_cies(test, damaged, ARRAY_SIZE(damaged));
}

static int parse_fde(const struct dwu_cfi *cfi, u64 offset, struct dwu_fde *fde)
{
	struct dwu_entry entry;
	struct dwu_cie cie;

	return dwu_entry_parse(cfi, offset, &entry) ?: dwu_cie_parse(cfi, entry.cie, &cie) ?:
	       dwu_fde_parse(cfi, &entry, &cie, fde);
}

static void eh_frame_fde_counts_back_to_its_cie(struct kunit *test)
{
	struct dwu_writer *writer = dwu_writer(test);
	struct dwu_fde fde = {};
	struct dwu_cfi cfi;
	u32 cie, offset;

	dwu_put_int(writer, 0, 4);
	cie = dwu_put_entry(writer, 0, CODE_OF(1, 'z', 'L', 'R', 0, CIE_FACTORS, 2, 0x02, 0x1a));
	offset = dwu_put_entry(writer, writer->size + 4 - cie,
			       CODE_OF(0x00, 0xff, 0x30, 0x00, 2, 9, 9, 0xaa));
	cfi = (struct dwu_cfi){ writer->bytes, writer->size, LINKED_AT, true };
	KUNIT_ASSERT_EQ(test, parse_fde(&cfi, offset, &fde), 0);
	KUNIT_EXPECT_EQ(test, fde.start, LINKED_AT + offset + 8 - 0x100);
	KUNIT_EXPECT_EQ(test, fde.end - fde.start, 0x30);
	KUNIT_EXPECT_EQ(test, dwu_u8(&fde.program), 0xaa);
}

static void put_64_bit_entry(struct dwu_writer *writer, u64 id, const struct dwu_code *body)
{
	dwu_put_int(writer, U32_MAX, 4);
	dwu_put_int(writer, 8 + body->size, 8);
	dwu_put_int(writer, id, 8);
	dwu_put(writer, body->bytes, body->size);
}

static void dwarf64(struct kunit *test)
{
	struct dwu_writer *writer = dwu_writer(test);
	struct dwu_fde fde = {};
	struct dwu_cfi cfi;
	u32 offset;

	put_64_bit_entry(writer, U64_MAX, CODE_OF(4, 0, 8, 0, CIE_FACTORS));
	offset = writer->size;
	put_64_bit_entry(writer, 0, CODE_OF(0, 1, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0));
	cfi = dwu_written_cfi(writer);
	KUNIT_ASSERT_EQ(test, parse_fde(&cfi, offset, &fde), 0);
	KUNIT_EXPECT_EQ(test, fde.start, 0x100);
	KUNIT_EXPECT_EQ(test, fde.end, 0x109);
}

static void discarded_code_covers_nothing(struct kunit *test)
{
	struct dwu_writer *writer = dwu_writer(test);
	u32 offset = dwu_put_fde(writer, dwu_put_cie(writer), U64_MAX, 16, CODE_OF(DW_CFA_nop));
	struct dwu_cfi cfi = dwu_written_cfi(writer);
	struct dwu_fde fde = {};

	KUNIT_ASSERT_EQ(test, parse_fde(&cfi, offset, &fde), 0);
	KUNIT_EXPECT_EQ(test, fde.end, fde.start);
}

static void fde_damage(struct kunit *test)
{
	struct dwu_writer *writer = dwu_writer(test);
	u32 cie = dwu_put_cie(writer);
	u32 no_range = dwu_put_entry(writer, cie, CODE_OF(0, 1, 0, 0, 0, 0, 0, 0, 9));
	u32 own_cie = dwu_put_fde(writer, writer->size, 0x100, 16, CODE_OF(DW_CFA_nop));
	u32 far_cie = dwu_put_fde(writer, 0x7fffffff, 0x100, 16, CODE_OF(DW_CFA_nop));
	u32 last = dwu_put_fde(writer, cie, 0x100, 16, CODE_OF(DW_CFA_nop));
	struct dwu_cfi cfi = dwu_written_cfi(writer);
	struct dwu_fde fde;

	KUNIT_EXPECT_EQ(test, parse_fde(&cfi, no_range, &fde), -EINVAL);
	KUNIT_EXPECT_EQ(test, parse_fde(&cfi, own_cie, &fde), -EINVAL);
	KUNIT_EXPECT_EQ(test, parse_fde(&cfi, far_cie, &fde), -EINVAL);
	KUNIT_EXPECT_EQ(test, parse_fde(&cfi, last, &fde), 0);
	while (cfi.size-- > last)
		KUNIT_EXPECT_EQ(test, parse_fde(&cfi, last, &fde), -EINVAL);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(pointer_encodings),
	KUNIT_CASE(pointer_encodings_without_meaning),
	KUNIT_CASE(cie_versions),
	KUNIT_CASE(cie_augmentations),
	KUNIT_CASE(cie_damage),
	KUNIT_CASE(eh_frame_fde_counts_back_to_its_cie),
	KUNIT_CASE(dwarf64),
	KUNIT_CASE(discarded_code_covers_nothing),
	KUNIT_CASE(fde_damage),
	{}
};

static struct kunit_suite cfi_suite = { .name = "dwu_cfi", .test_cases = cases };

kunit_test_suite(cfi_suite);
