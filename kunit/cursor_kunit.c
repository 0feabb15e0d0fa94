// SPDX-License-Identifier: GPL-2.0-only
/* The bounded reader. */

#include "writer.h"

#define ZEROS_56	0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80
#define ONES_56		0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff

static const u8 counting[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15 };

static void integers_are_little_endian(struct kunit *test)
{
	struct dwu_cursor cursor = dwu_cursor(counting, sizeof(counting));

	KUNIT_EXPECT_EQ(test, dwu_u8(&cursor), 0x01);
	KUNIT_EXPECT_EQ(test, dwu_u16(&cursor), 0x0302);
	KUNIT_EXPECT_EQ(test, dwu_u32(&cursor), 0x07060504);
	KUNIT_EXPECT_EQ(test, dwu_u64(&cursor), 0x0f0e0d0c0b0a0908);
	KUNIT_EXPECT_EQ(test, dwu_left(&cursor), 0);
	KUNIT_EXPECT_FALSE(test, cursor.failed);
}

static void failure_is_sticky(struct kunit *test)
{
	struct dwu_cursor cursor = dwu_cursor(counting, 7);

	KUNIT_EXPECT_EQ(test, dwu_u64(&cursor), 0);
	KUNIT_EXPECT_EQ(test, dwu_u32(&cursor), 0);
	KUNIT_EXPECT_EQ(test, dwu_u16(&cursor), 0);
	KUNIT_EXPECT_EQ(test, dwu_u8(&cursor), 0);
	KUNIT_EXPECT_TRUE(test, cursor.failed);
	KUNIT_EXPECT_TRUE(test, dwu_split(&cursor, 0).failed);
}

static void huge_size_does_not_wrap(struct kunit *test)
{
	struct dwu_cursor cursor = dwu_cursor(counting, sizeof(counting));

	KUNIT_EXPECT_NULL(test, dwu_take(&cursor, U64_MAX));
	KUNIT_EXPECT_TRUE(test, cursor.failed);
}

static void split_confines_its_part(struct kunit *test)
{
	struct dwu_cursor cursor = dwu_cursor(counting, sizeof(counting));
	struct dwu_cursor part = dwu_split(&cursor, 2);

	KUNIT_EXPECT_EQ(test, dwu_u16(&part), 0x0201);
	KUNIT_EXPECT_EQ(test, dwu_u8(&part), 0);
	KUNIT_EXPECT_TRUE(test, part.failed);
	KUNIT_EXPECT_EQ(test, dwu_u8(&cursor), 3);
	KUNIT_EXPECT_FALSE(test, cursor.failed);
}

static const struct leb_case {
	struct dwu_code code;
	bool is_signed;
	u64 value;
} lebs[] = {
	{ CODE(0), false, 0 },
	{ CODE(0x7f), false, 127 },
	{ CODE(0x80, 0x01), false, 128 },
	{ CODE(0x81, 0x80, 0x00), false, 1 },
	{ CODE(ONES_56, 0xff, 0x01), false, U64_MAX },
	{ CODE(0x3f), true, 63 },
	{ CODE(0x40), true, -64 },
	{ CODE(0xc0, 0x00), true, 64 },
	{ CODE(0xbf, 0x7f), true, -65 },
	{ CODE(ZEROS_56, 0x40), true, -BIT_ULL(62) },
	{ CODE(ONES_56, 0xff, 0x00), true, S64_MAX },
	{ CODE(ZEROS_56, 0x80, 0x7f), true, BIT_ULL(63) },
}, bad_lebs[] = {
	{ CODE(0x80), false },
	{ CODE(0xff, 0xff), true },
	{ CODE(ZEROS_56, 0x80, 0x02), false },
	{ CODE(ZEROS_56, 0x80, 0x01), true },
	{ CODE(ZEROS_56, 0x80, 0x80, 0x00), false },
};

static void leb128(struct kunit *test)
{
	const struct leb_case *leb;

	for (leb = lebs; leb < lebs + ARRAY_SIZE(lebs); leb++) {
		struct dwu_cursor cursor = dwu_cursor(leb->code.bytes, leb->code.size);

		KUNIT_EXPECT_EQ(test, dwu_leb(&cursor, leb->is_signed), leb->value);
		KUNIT_EXPECT_FALSE(test, cursor.failed || dwu_left(&cursor));
	}
}

static void leb128_cut_short_or_too_wide(struct kunit *test)
{
	const struct leb_case *leb;

	for (leb = bad_lebs; leb < bad_lebs + ARRAY_SIZE(bad_lebs); leb++) {
		struct dwu_cursor cursor = dwu_cursor(leb->code.bytes, leb->code.size);

		KUNIT_EXPECT_EQ(test, dwu_leb(&cursor, leb->is_signed), 0);
		KUNIT_EXPECT_EQ_MSG(test, cursor.failed, true, "case %td", leb - bad_lebs);
	}
}

static void strings_must_end(struct kunit *test)
{
	struct dwu_cursor cursor = dwu_cursor("one\0two", 7);

	KUNIT_EXPECT_STREQ(test, dwu_string(&cursor), "one");
	KUNIT_EXPECT_FALSE(test, cursor.failed);
	KUNIT_EXPECT_STREQ(test, dwu_string(&cursor), "");
	KUNIT_EXPECT_TRUE(test, cursor.failed);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(integers_are_little_endian),
	KUNIT_CASE(failure_is_sticky),
	KUNIT_CASE(huge_size_does_not_wrap),
	KUNIT_CASE(split_confines_its_part),
	KUNIT_CASE(leb128),
	KUNIT_CASE(leb128_cut_short_or_too_wide),
	KUNIT_CASE(strings_must_end),
	{}
};

static struct kunit_suite cursor_suite = { .name = "dwu_cursor", .test_cases = cases };

kunit_test_suite(cursor_suite);
