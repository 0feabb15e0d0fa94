// SPDX-License-Identifier: GPL-2.0-only
/* Runs the KUnit suites on the host, and prints KTAP as the kernel does. */

#include <kunit/test.h>
#include <setjmp.h>

struct allocation {
	struct allocation *next;
	max_align_t bytes[];
};

struct kunit {
	jmp_buf give_up;
	struct allocation *allocations;
	bool failed;
};

static struct kunit_suite *suites, **suites_end = &suites;
static unsigned int nr_suites;

void dwu_add_suite(struct kunit_suite *suite)
{
	*suites_end = suite;
	suites_end = &suite->next;
	nr_suites++;
}

void *kunit_kzalloc(struct kunit *test, size_t size, int flags)
{
	struct allocation *allocation = calloc(1, sizeof(*allocation) + size);

	if (!allocation)
		return NULL;
	allocation->next = test->allocations;
	test->allocations = allocation;
	return allocation->bytes;
}

static __printf(3, 0) void fail(struct kunit *test, struct dwu_check check, const char *format,
				va_list arguments)
{
	printf("    # %s:%d: expected %s: ", check.file, check.line, check.text);
	vprintf(format, arguments);
	putchar('\n');
	test->failed = true;
	if (check.fatal)
		longjmp(test->give_up, 1);
}

void dwu_check_numbers(struct kunit *test, struct dwu_check check, u64 left, u64 right,
		       const char *format, ...)
{
	va_list arguments;

	if (left == right)
		return;
	printf("    # %lld (%#llx) is not %lld (%#llx)\n", left, left, right, right);
	va_start(arguments, format);
	fail(test, check, format, arguments);
	va_end(arguments);
}

void dwu_check_strings(struct kunit *test, struct dwu_check check, const char *left,
		       const char *right, const char *format, ...)
{
	va_list arguments;

	if (!strcmp(left, right))
		return;
	printf("    # \"%s\" is not \"%s\"\n", left, right);
	va_start(arguments, format);
	fail(test, check, format, arguments);
	va_end(arguments);
}

static bool run_case(const struct kunit_case *test_case)
{
	/* Static, since longjmp() leaves changed locals undefined. */
	static struct kunit test;

	test.failed = false;
	if (!setjmp(test.give_up))
		test_case->run_case(&test);
	while (test.allocations) {
		struct allocation *first = test.allocations;

		test.allocations = first->next;
		free(first);
	}
	return !test.failed;
}

static bool report(const char *indent, bool passed, unsigned int number, const char *name)
{
	printf("%s%s %u %s\n", indent, passed ? "ok" : "not ok", number, name);
	return passed;
}

static bool run_suite(const struct kunit_suite *suite)
{
	const struct kunit_case *cases = suite->test_cases;
	unsigned int count = 0, i;
	bool passed = true;

	while (cases[count].run_case)
		count++;
	printf("    KTAP version 1\n    # Subtest: %s\n    1..%u\n", suite->name, count);
	for (i = 0; i < count; i++)
		passed &= report("    ", run_case(&cases[i]), i + 1, cases[i].name);
	return passed;
}

int main(void)
{
	const struct kunit_suite *suite;
	unsigned int number = 0;
	bool passed = true;

	setlinebuf(stdout);
	printf("KTAP version 1\n1..%u\n", nr_suites);
	for (suite = suites; suite; suite = suite->next)
		passed &= report("", run_suite(suite), ++number, suite->name);
	return !passed;
}
