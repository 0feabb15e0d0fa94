// SPDX-License-Identifier: GPL-2.0-only
/* General DWARF expressions. Opcodes are the numbers of DWARF 5, 7.7.1. */

#include "program/evaluate.h"
#include "writer.h"

#define LIT(n)		(DW_OP_lit0 + (n))
#define MINUS(n)	0x09, (u8)-(n)
#define PC_REG		16
#define WORD		0x1122334455667788

struct example {
	struct dwu_code code;
	u64 result;
};

static bool read_word(const struct dwu_memory *memory, u64 address, u64 *value)
{
	*value = WORD;
	return address == 0x1000;
}

static enum dwu_stop run(const struct dwu_code *code, const u64 *initial, u64 *result)
{
	struct dwu_step step = { .memory.read = read_word, .regs.pc = 0x40100b };

	dwu_reg_set(&step.regs, 7, 0x1000);
	return dwu_evaluate(dwu_cursor(code->bytes, code->size), &step, PC_REG, initial, result);
}

static void operations(struct kunit *test)
{
	static const struct example examples[] = {
		{ CODE(0x08, 0xff), 255 }, { CODE(0x0b, 0xfe, 0xff), -2 },
		{ CODE(0x0c, 1, 0, 0, 0x80), 0x80000001 }, { CODE(0x11, SLEB(-3)), -3 },
		{ CODE(LIT(9), 0x23, 0x80, 1), 137 },
		{ CODE(LIT(9), LIT(2), 0x1c), 7 }, { CODE(LIT(9), LIT(2), 0x1d), 1 },
		{ CODE(MINUS(9), LIT(2), 0x1b), -4 }, { CODE(MINUS(9), 0x19), 9 },
		{ CODE(MINUS(8), LIT(1), 0x26), -4 }, { CODE(MINUS(8), LIT(1), 0x25), S64_MAX - 3 },
		{ CODE(LIT(1), 0x08, 64, 0x24), 0 },
		{ CODE(LIT(1), 0x08, 63, 0x24, MINUS(1), 0x1b), BIT_ULL(63) },
		{ CODE(MINUS(1), LIT(0), 0x2d), 1 }, { CODE(MINUS(1), LIT(0), 0x2b), 0 },
		{ CODE(LIT(1), LIT(2), 0x16), 1 }, { CODE(LIT(1), LIT(2), LIT(3), 0x15, 2), 1 },
		{ CODE(LIT(1), LIT(2), LIT(3), 0x17), 2 },
		{ CODE(LIT(1), LIT(2), LIT(3), 0x17, 0x13, 0x13), 3 },
		{ CODE(LIT(5), LIT(1), 0x28, 1, 0, LIT(6)), 5 },
		{ CODE(LIT(5), LIT(0), 0x28, 1, 0, LIT(6)), 6 },
		{ CODE(0x77, 0, DW_OP_deref), WORD }, { CODE(0x77, 0, 0x94, 2), 0x7788 },
		/* The CFA in an entry of a PLT, after its push. */
		{ CODE(0x77, 8, 0x80, 0, LIT(15), 0x1a, LIT(11), 0x2a, LIT(3), 0x24, 0x22),
		  0x1010 },
	};
	u64 cfa = 0x2000, result;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(examples); i++) {
		KUNIT_EXPECT_EQ_MSG(test, run(&examples[i].code, NULL, &result), DWU_GO_ON,
				    "%zu", i);
		KUNIT_EXPECT_EQ_MSG(test, result, examples[i].result, "%zu", i);
	}
	KUNIT_EXPECT_EQ(test, run(CODE_OF(LIT(8), 0x1c), &cfa, &result), DWU_GO_ON);
	KUNIT_EXPECT_EQ(test, result, 0x1ff8);
}

static void expressions_that_fail(struct kunit *test)
{
	static const struct example examples[] = {
		{ CODE(0x96), DWU_STOP_REFUSED },
		{ CODE(LIT(1), DW_OP_plus), DWU_STOP_REFUSED },
		{ CODE(LIT(1), LIT(0), 0x1b), DWU_STOP_REFUSED },
		{ CODE(LIT(1), 0x0a, 1), DWU_STOP_REFUSED },
		{ CODE(LIT(1), LIT(1), 0x9c), DWU_STOP_REFUSED },
		/* A jump out of it, a loop, and a loop that pushes. */
		{ CODE(LIT(1), 0x2f, 1, 0), DWU_STOP_REFUSED },
		{ CODE(LIT(1), 0x2f, 0xfd, 0xff), DWU_STOP_REFUSED },
		{ CODE(LIT(1), 0x2f, 0xfc, 0xff), DWU_STOP_REFUSED },
		{ CODE(0x73, 0), DWU_STOP_REGISTER },
		{ CODE(0x77, 8, DW_OP_deref), DWU_STOP_READ },
	};
	u64 result;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(examples); i++)
		KUNIT_EXPECT_EQ_MSG(test, (u64)run(&examples[i].code, NULL, &result),
				    examples[i].result, "%zu", i);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(operations),
	KUNIT_CASE(expressions_that_fail),
	{}
};

static struct kunit_suite evaluate_suite = { .name = "dwu_evaluate", .test_cases = cases };

kunit_test_suite(evaluate_suite);
