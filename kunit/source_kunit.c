// SPDX-License-Identifier: GPL-2.0-only
/* Formulas and tail-call paths, on maps that are written out from the format's description. */

#include <kunit/test.h>

#include "source/calls.h"
#include "source/formula.h"

#define BASE		0x1000
#define FUNCTION_BYTES	8
#define NR_FUNCTIONS	4

/* In a list of tail calls, beside the numbers of functions. */
enum { INDIRECT = NR_FUNCTIONS, IMPORTED, END };

struct graph {
	u8 tail_calls[NR_FUNCTIONS][3];
};

/* Every number in it fits one byte. It exports function 1 as "f", its only string. */
struct small_map {
	struct dwu_source source;
	u64 base;
	struct dwu_index_entry index[NR_FUNCTIONS];
	struct dwu_export export;
	u8 spans[NR_FUNCTIONS][5];
	u8 calls[NR_FUNCTIONS][8];
};

static void put_calls(u8 *record, u32 function, const u8 *targets)
{
	u8 *site = record + 3;

	record[0] = function * FUNCTION_BYTES;
	for (; *targets != END; targets++, record[2]++) {
		if (*targets == INDIRECT) {
			*site++ = DWU_SITE_TAIL | DWU_TARGET_UNKNOWN;
		} else if (*targets == IMPORTED) {
			*site++ = DWU_SITE_TAIL | DWU_TARGET_IMPORT;
			*site++ = 0;
		} else {
			*site++ = DWU_SITE_TAIL | DWU_TARGET_LOCAL;
			*site++ = (*targets - function) * FUNCTION_BYTES & 0x7f;
		}
	}
}

static void set_part(struct small_map *map, enum dwu_part part, const void *bytes, size_t size)
{
	map->source.part[part].bytes = bytes;
	map->source.part[part].size = size;
}

static const struct dwu_source *map_of(struct kunit *test, const struct graph *graph)
{
	struct small_map *map = kunit_kzalloc(test, sizeof(*map), GFP_KERNEL);
	u32 i;

	KUNIT_ASSERT_TRUE(test, map);
	map->base = BASE;
	map->export.entry = FUNCTION_BYTES;
	for (i = 0; i < NR_FUNCTIONS; i++) {
		map->index[i].start = i * FUNCTION_BYTES;
		map->index[i].span = i * sizeof(*map->spans);
		map->spans[i][0] = FUNCTION_BYTES;
		map->spans[i][2] = i * sizeof(*map->calls);
		put_calls(map->calls[i], i, graph->tail_calls[i]);
	}
	set_part(map, DWU_INDEX, &map->base, sizeof(map->base) + sizeof(map->index));
	set_part(map, DWU_SPANS, map->spans, sizeof(map->spans));
	set_part(map, DWU_CALLS, map->calls, sizeof(map->calls));
	set_part(map, DWU_EXPORTS, &map->export, sizeof(map->export));
	set_part(map, DWU_STRINGS, "f", 2);
	return &map->source;
}

/* From function 0 of @from to function 3 of @to. */
static const struct dwu_path *path_between(struct kunit *test, const struct dwu_source *from,
					   const struct dwu_source *to)
{
	struct dwu_path_search *search = kunit_kzalloc(test, sizeof(*search), GFP_KERNEL);
	struct dwu_path *path = kunit_kzalloc(test, sizeof(*path), GFP_KERNEL);
	struct dwu_code goal = { to, BASE + 3 * FUNCTION_BYTES + 1 };

	KUNIT_ASSERT_TRUE(test, search && path && dwu_path_aim(search, NULL, goal));
	dwu_path_find(search, (struct dwu_code){ from, BASE }, path);
	return path;
}

static void only_a_unique_path_is_taken(struct kunit *test)
{
	static const struct {
		struct graph graph;
		u32 length;
		bool may_repeat;
	} cases[] = {
		{ { { { 1, END }, { 3, END }, { END }, { END } } }, 3 },
		/* A dead end is no second way. */
		{ { { { 2, 3, END }, { END }, { END }, { END } } }, 2 },
		{ { { { 1, 2, END }, { 3, END }, { 3, END }, { END } } }, 0 },
		{ { { { 3, INDIRECT, END }, { END }, { END }, { END } } }, 0 },
		{ { { { 1, END }, { 0, 3, END }, { END }, { END } } }, 0 },
		{ { { { END }, { END }, { END }, { END } } }, 0 },
		{ { { { 3, END }, { END }, { 3, END }, { 2, END } } }, 2, true },
		{ { { { 3, END }, { END }, { END }, { INDIRECT, END } } }, 2, true },
	};
	u32 i;

	for (i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct dwu_source *map = map_of(test, &cases[i].graph);
		const struct dwu_path *path = path_between(test, map, map);

		KUNIT_EXPECT_EQ_MSG(test, path->length, cases[i].length, "case %u", i);
		KUNIT_EXPECT_EQ_MSG(test, path->may_repeat, cases[i].may_repeat, "case %u", i);
	}
}

static void a_path_crosses_objects_by_name(struct kunit *test)
{
	static const struct graph module = { { { IMPORTED, END }, { END }, { END }, { END } } };
	static const struct graph kernel = { { { END }, { 3, END }, { END }, { END } } };
	const struct dwu_source *from = map_of(test, &module), *to = map_of(test, &kernel);
	const struct dwu_path *path = path_between(test, from, to);

	KUNIT_ASSERT_EQ(test, path->length, 3);
	KUNIT_EXPECT_TRUE(test, path->site[1].at.source == from && path->site[2].at.source == to);
	KUNIT_EXPECT_EQ(test, path->site[2].entry, BASE + FUNCTION_BYTES);
}

static void each_formula_holds_for_its_length(struct kunit *test)
{
	static const u8 two_parameters[] = {
		DWU_FROM_REGISTER | DWU_FORMULA_LENGTH, 5, 4,
		DWU_FROM_NONE | DWU_FORMULA_LENGTH, 2,
		DWU_FROM_ENTRY, 5,
		DWU_FROM_ZERO | DWU_FORMULA_OFFSET, 0x7f,
	};
	static const u8 by_offset[] = {
		DWU_FROM_REGISTER, DWU_FROM_REGISTER, DWU_FROM_REGISTER, DWU_FROM_REGISTER,
		DWU_FROM_NONE, DWU_FROM_NONE, DWU_FROM_ENTRY, DWU_FROM_ENTRY,
	};
	struct dwu_formula formula;
	u32 offset;

	for (offset = 0; offset < ARRAY_SIZE(by_offset); offset++) {
		struct dwu_cursor block = dwu_cursor(two_parameters, sizeof(two_parameters));

		dwu_formula_select(&block, offset, &formula);
		KUNIT_EXPECT_EQ(test, formula.base, by_offset[offset]);
		dwu_formula_select(&block, offset, &formula);
		KUNIT_EXPECT_EQ(test, formula.offset, -1);
		/* Parameters past a block's end are nowhere. */
		dwu_formula_select(&block, offset, &formula);
		KUNIT_EXPECT_EQ(test, formula.base, DWU_FROM_NONE);
	}
}

/* A stack of two words at address 0, whose bytes are their own addresses. */
static bool read_counting_stack(const struct dwu_memory *memory, u64 address, u64 *value)
{
	*value = 0x0706050403020100 + address * 0x0101010101010101;
	return address == 0 || address == 8;
}

static void loads_stay_within_the_stack(struct kunit *test)
{
	static const struct dwu_memory memory = { .read = read_counting_stack };
	static const struct dwu_formula four_bytes = { .load = 4 };
	u64 straddling = 6, last = 12, beyond = 13;

	KUNIT_EXPECT_TRUE(test, dwu_formula_finish(&four_bytes, &memory, &straddling));
	KUNIT_EXPECT_EQ(test, straddling, 0x09080706);
	KUNIT_EXPECT_TRUE(test, dwu_formula_finish(&four_bytes, &memory, &last));
	KUNIT_EXPECT_EQ(test, last, 0x0f0e0d0c);
	KUNIT_EXPECT_FALSE(test, dwu_formula_finish(&four_bytes, &memory, &beyond));
}

static struct kunit_case source_cases[] = {
	KUNIT_CASE(only_a_unique_path_is_taken),
	KUNIT_CASE(a_path_crosses_objects_by_name),
	KUNIT_CASE(each_formula_holds_for_its_length),
	KUNIT_CASE(loads_stay_within_the_stack),
	{}
};

static struct kunit_suite source_suite = { .name = "dwu_source", .test_cases = source_cases };

kunit_test_suite(source_suite);
