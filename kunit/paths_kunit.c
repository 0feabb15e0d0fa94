// SPDX-License-Identifier: GPL-2.0-only
/* Rules that are derived from code. */

#include "program/paths.h"
#include "writer.h"

#define START		0x1000
#define A64(a, b, c, d)	d, c, b, a
#define RET		A64(0xd6, 0x5f, 0x03, 0xc0)
#define BL		A64(0x94, 0, 0, 0)
#define X86_CALL	0xe8, 0, 0, 0, 0

struct example {
	struct dwu_code code;
	u8 offset;
	bool interrupted;
	const char *rule;
};

struct search {
	struct dwu_space space;
	const struct dwu_code *code;
	struct dwu_paths paths;
};

static bool read_code(struct dwu_space *space, u64 address, struct dwu_window *window)
{
	const struct dwu_code *code = container_of(space, struct search, space)->code;
	u64 offset = address - START - DWU_CODE_REACH;
	unsigned int i;

	for (i = 0; i < sizeof(window->bytes); i++)
		window->bytes[i] = offset + i < code->size ? code->bytes[offset + i] : 0;
	return address - START < code->size;
}

static void check(struct kunit *test, const struct dwu_user_abi *abi,
		  const struct example *examples, size_t count)
{
	struct search *search = kunit_kzalloc(test, sizeof(*search), GFP_KERNEL);
	struct dwu_writer *text = dwu_writer(test);
	size_t i;

	KUNIT_ASSERT_NOT_NULL(test, search);
	search->space = (struct dwu_space){ .read_code = read_code, .budget = DWU_WORK_BUDGET };
	for (i = 0; i < count; i++) {
		struct dwu_regs frame = { .pc = START + examples[i].offset,
					  .interrupted = examples[i].interrupted };

		search->code = &examples[i].code;
		dwu_paths_start(&search->paths, abi, &search->space, &frame);
		if (dwu_paths_next(&search->paths))
			dwu_print_rule(text, &search->paths.rule);
		KUNIT_EXPECT_STREQ_MSG(test, dwu_printed(text), examples[i].rule, "%zu", i);
	}
}

static void x86_code(struct kunit *test)
{
	static const struct example examples[] = {
		/* push %rbx; call; pop %rbx; ret: before it all, and after the call */
		{ CODE(0x53, X86_CALL, 0x5b, 0xc3), 0, true, "cfa=r7+8 r16=[cfa-8]" },
		{ CODE(0x53, X86_CALL, 0x5b, 0xc3), 6, false, "cfa=r7+16 r3=[cfa-16] r16=[cfa-8]" },
		/* and $-32, %rsp; leave; ret */
		{ CODE(0x48, 0x83, 0xe4, 0xe0, 0xc9, 0xc3), 0, true,
		  "cfa=r6+16 r6=[cfa-16] r16=[cfa-8]" },
		/* je 1f; call abort; ret, of the next function; 1: add $24, %rsp; ret */
		{ CODE(0x74, 6, X86_CALL, 0xc3, 0x48, 0x83, 0xc4, 24, 0xc3), 0, true,
		  "cfa=r7+32 r16=[cfa-8]" },
		/* The jump in the first entry of a PLT. */
		{ CODE(0xff, 0x35, 0, 0, 0, 0, 0xff, 0x25, 0, 0, 0, 0), 6, true,
		  "cfa=r7+24 r16=[cfa-8]" },
		/* A loop, one that pushes, and what may be a switch. */
		{ CODE(0xeb, 0xfe), 0, true, "" },
		{ CODE(0x50, 0xeb, 0xfd), 0, true, "" },
		{ CODE(0xff, 0xe0), 0, true, "" },
	};

	check(test, &dwu_user_abi_x86_64, examples, ARRAY_SIZE(examples));
}

static void arm64_code(struct kunit *test)
{
	/* stp x29, x30, [sp, #-32]!; bl; ldp x29, x30, [sp], #32; ret */
#define FRAMED CODE(A64(0xa9, 0xbe, 0x7b, 0xfd), BL, A64(0xa8, 0xc2, 0x7b, 0xfd), RET)
	static const struct example examples[] = {
		{ FRAMED, 0, true, "cfa=r31+0" },
		{ FRAMED, 8, false, "cfa=r31+32 r29=[cfa-32] r30=[cfa-24]" },
		{ FRAMED, 12, true, "cfa=r31+0" },
		/* After a call, x30 is not the way back. */
		{ CODE(BL, A64(0x91, 0x00, 0x43, 0xff), RET), 0, true, "" },
		/* sub sp, sp, x0 */
		{ CODE(A64(0xcb, 0x20, 0x63, 0xff), RET), 0, true, "" },
	};

	check(test, &dwu_user_abi_arm64, examples, ARRAY_SIZE(examples));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(x86_code),
	KUNIT_CASE(arm64_code),
	{}
};

static struct kunit_suite paths_suite = { .name = "dwu_paths", .test_cases = cases };

kunit_test_suite(paths_suite);
