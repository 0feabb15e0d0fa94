/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of KUnit's interface as the suites use, so that they run on the host too. */
#ifndef DWU_KUNIT_TEST_H
#define DWU_KUNIT_TEST_H

#include <host.h>

struct kunit;

struct kunit_case {
	void (*run_case)(struct kunit *test);
	const char *name;
};

struct kunit_suite {
	const char *name;
	struct kunit_case *test_cases;
	struct kunit_suite *next;
};

/* Where an expectation stands, what it says, and whether the test can go on without it. */
struct dwu_check {
	const char *file;
	int line;
	const char *text;
	bool fatal;
};

void dwu_add_suite(struct kunit_suite *suite);
__printf(5, 6) void dwu_check_numbers(struct kunit *test, struct dwu_check check, u64 left,
				      u64 right, const char *format, ...);
__printf(5, 6) void dwu_check_strings(struct kunit *test, struct dwu_check check, const char *left,
				      const char *right, const char *format, ...);

#define GFP_KERNEL 0
void *kunit_kzalloc(struct kunit *test, size_t size, int flags);

#define KUNIT_CASE(function) { function, #function }

#define kunit_test_suite(suite)					\
static __attribute__((__constructor__)) void add_suite(void)	\
{								\
	dwu_add_suite(&(suite));				\
}								\
static void add_suite(void)

#define DWU_CHECK(text, fatal) ((struct dwu_check){ __FILE__, __LINE__, text, fatal })

#define KUNIT_EXPECT_EQ_MSG(test, left, right, ...) \
	dwu_check_numbers(test, DWU_CHECK(#left " == " #right, false), left, right, __VA_ARGS__)
#define KUNIT_ASSERT_EQ_MSG(test, left, right, ...) \
	dwu_check_numbers(test, DWU_CHECK(#left " == " #right, true), left, right, __VA_ARGS__)
#define KUNIT_EXPECT_STREQ_MSG(test, left, right, ...) \
	dwu_check_strings(test, DWU_CHECK(#left " is " #right, false), left, right, __VA_ARGS__)

#define KUNIT_EXPECT_EQ(test, left, right)	KUNIT_EXPECT_EQ_MSG(test, left, right, " ")
#define KUNIT_ASSERT_EQ(test, left, right)	KUNIT_ASSERT_EQ_MSG(test, left, right, " ")
#define KUNIT_EXPECT_STREQ(test, left, right)	KUNIT_EXPECT_STREQ_MSG(test, left, right, " ")
#define KUNIT_EXPECT_TRUE(test, condition)	KUNIT_EXPECT_EQ(test, !!(condition), 1)
#define KUNIT_ASSERT_TRUE(test, condition)	KUNIT_ASSERT_EQ(test, !!(condition), 1)
#define KUNIT_EXPECT_FALSE(test, condition)	KUNIT_EXPECT_EQ(test, !!(condition), 0)
#define KUNIT_EXPECT_NULL(test, pointer)	KUNIT_EXPECT_FALSE(test, pointer)
#define KUNIT_ASSERT_NOT_NULL(test, pointer)	KUNIT_ASSERT_TRUE(test, pointer)

#endif /* DWU_KUNIT_TEST_H */
