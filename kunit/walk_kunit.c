// SPDX-License-Identifier: GPL-2.0-only
/* Walks over stacks that are arrays. */

#include "walk/walk.h"
#include "writer.h"

/* Two stacks in one array, with words around them that belong to neither. */
enum { TASK_LOW = 8, TASK_HIGH = 40, IRQ_LOW = 48, IRQ_HIGH = 80, NR_WORDS = 88 };
enum { TASK_STACK, IRQ_STACK = DWU_MAX_STACKS - 1 };

static const struct dwu_abi *const abis[] = { &dwu_abi_x86_64, &dwu_abi_arm64 };

struct fixture {
	struct dwu_walk walk;
	u64 words[NR_WORDS];
	struct dwu_writer *text;
};

static struct fixture *fixture(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	f->text = dwu_writer(test);
	return f;
}

static u64 address(const struct fixture *f, int word)
{
	return (uintptr_t)f->words + word * 8;
}

/* Start in an interrupted frame, with sp and fp at these words. */
static void start(struct fixture *f, const struct dwu_abi *abi, int sp, int fp)
{
	struct dwu_walk *walk = &f->walk;
	struct dwu_stack *stacks = walk->stacks;

	memset(walk, 0, sizeof(*walk));
	stacks[TASK_STACK] = (struct dwu_stack){ address(f, TASK_LOW), address(f, TASK_HIGH) };
	stacks[IRQ_STACK] = (struct dwu_stack){ address(f, IRQ_LOW), address(f, IRQ_HIGH) };
	walk->step.regs.interrupted = true;
	dwu_reg_set(&walk->step.regs, abi->sp, address(f, sp));
	dwu_reg_set(&walk->step.regs, abi->fp, address(f, fp));
	dwu_walk_start(walk, abi);
}

static bool readable(const struct fixture *f, int word)
{
	u64 value;

	return dwu_walk_read(&f->walk, address(f, word), &value);
}

/* Follow frame records. Return the return addresses, and how the walk ended. */
static const char *follow_records(struct fixture *f)
{
	struct dwu_step *step = &f->walk.step;
	enum dwu_stop stop;

	while (!(stop = dwu_apply_frame_record(step)) && dwu_walk_advance(&f->walk))
		dwu_print(f->text, "%llu ", step->regs.pc);
	dwu_print(f->text, "%s", dwu_stop_name(stop ?: DWU_STOP_OFF_STACK));
	return dwu_printed(f->text);
}

/* Each word listed but the last holds a record: the next one's address, and its own number. */
static const struct chain_case {
	struct dwu_code records;
	const char *expected;
} chains[] = {
	{ CODE(10, 12, 38, 0), "10 12 38 read" },
	{ CODE(50, 60, 10, 20, 0), "50 60 10 20 read" },
	{ CODE(10, 20, 10), "10 20 read" },
	{ CODE(10, 10), "10 read" },
	{ CODE(20, 10, 0), "20 read" },
	{ CODE(50, 10, 70, 0), "50 10 read" },
	{ CODE(10, 39, 0), "10 read" },
	{ CODE(10, 42, 0), "10 read" },
};

static void chains_of_frame_records(struct kunit *test)
{
	struct fixture *f = fixture(test);
	size_t i, n;

	for (i = 0; i < ARRAY_SIZE(chains) * ARRAY_SIZE(abis); i++) {
		const struct chain_case *chain = &chains[i / ARRAY_SIZE(abis)];
		const u8 *records = chain->records.bytes;

		for (n = 0; n + 1 < chain->records.size; n++) {
			f->words[records[n]] = address(f, records[n + 1]);
			f->words[records[n] + 1] = records[n];
		}
		start(f, abis[i % ARRAY_SIZE(abis)], records[0], records[0]);
		KUNIT_EXPECT_STREQ(test, follow_records(f), chain->expected);
	}
}

static void reads_stay_within_what_is_left(struct kunit *test)
{
	struct fixture *f = fixture(test);
	u64 values[2];
	int word;

	start(f, &dwu_abi_x86_64, 20, 0);
	for (word = -1; word <= NR_WORDS; word++)
		KUNIT_EXPECT_EQ_MSG(test, readable(f, word), (word >= 20 && word < TASK_HIGH) ||
				    (word >= IRQ_LOW && word < IRQ_HIGH), "word %d", word);
	KUNIT_EXPECT_FALSE(test, dwu_walk_read(&f->walk, address(f, 20) + 4, values));
	f->words[TASK_HIGH - 1] = 42;
	KUNIT_EXPECT_TRUE(test, dwu_walk_copy(&f->walk, address(f, TASK_HIGH - 2), values, 16));
	KUNIT_EXPECT_EQ(test, values[1], 42);
	KUNIT_EXPECT_FALSE(test, dwu_walk_copy(&f->walk, address(f, TASK_HIGH - 1), values, 16));
}

static void stack_smaller_than_a_word(struct kunit *test)
{
	struct fixture *f = fixture(test);

	start(f, &dwu_abi_x86_64, 20, 0);
	f->walk.stacks[1] = (struct dwu_stack){ 0, 4 };
	KUNIT_EXPECT_FALSE(test, readable(f, 0));
}

static void only_an_interrupted_frame_may_stay_in_place(struct kunit *test)
{
	const struct dwu_abi *abi = &dwu_abi_arm64;
	struct fixture *f = fixture(test);
	struct dwu_step *step = &f->walk.step;

	start(f, abi, 20, 0);
	dwu_reg_set(&step->regs, abi->leaf->return_reg, 42);
	KUNIT_ASSERT_EQ(test, dwu_apply(step, abi->leaf), DWU_GO_ON);
	step->caller.interrupted = true;
	KUNIT_EXPECT_FALSE(test, dwu_walk_advance(&f->walk));
	step->caller.interrupted = false;
	KUNIT_EXPECT_TRUE(test, dwu_walk_advance(&f->walk));
	KUNIT_EXPECT_EQ(test, step->regs.pc, 42);
	KUNIT_EXPECT_FALSE(test, dwu_walk_advance(&f->walk));
}

/* Cross saved registers that end at word 60 of the IRQ stack, into a frame whose sp is @sp. */
static bool cross_interrupt(struct fixture *f, u64 sp)
{
	struct dwu_step *step = &f->walk.step;

	start(f, &dwu_abi_x86_64, 50, 0);
	step->cfa = address(f, 60);
	step->caller.interrupted = true;
	dwu_reg_set(&step->caller, step->abi->sp, sp);
	return dwu_walk_advance(&f->walk);
}

static void interrupt_leads_to_another_stack(struct kunit *test)
{
	struct fixture *f = fixture(test);

	KUNIT_ASSERT_TRUE(test, cross_interrupt(f, address(f, 20)));
	KUNIT_EXPECT_EQ(test, f->walk.stack, TASK_STACK);
	KUNIT_EXPECT_TRUE(test, readable(f, 20));
	KUNIT_EXPECT_FALSE(test, readable(f, 19));
	KUNIT_EXPECT_FALSE(test, readable(f, 70));
}

static void overflowed_sp_still_finds_its_stack(struct kunit *test)
{
	struct fixture *f = fixture(test);

	KUNIT_ASSERT_TRUE(test, cross_interrupt(f, address(f, TASK_LOW) - DWU_OVERFLOW_REACH));
	KUNIT_EXPECT_EQ(test, f->walk.stack, TASK_STACK);
	KUNIT_EXPECT_TRUE(test, readable(f, TASK_LOW));
	KUNIT_EXPECT_FALSE(test, readable(f, TASK_LOW - 1));
}

static void wild_sp_gives_a_frame_and_no_more(struct kunit *test)
{
	struct fixture *f = fixture(test);

	KUNIT_ASSERT_TRUE(test, cross_interrupt(f, 0x10));
	KUNIT_EXPECT_EQ(test, dwu_apply(&f->walk.step, dwu_abi_x86_64.leaf), DWU_STOP_READ);
}

static void wild_first_sp_costs_no_stack(struct kunit *test)
{
	struct fixture *f = fixture(test);

	f->words[50] = address(f, 10);
	f->words[51] = 50;
	f->words[11] = 10;
	start(f, &dwu_abi_x86_64, 100000, 50);
	KUNIT_EXPECT_STREQ(test, follow_records(f), "50 10 read");
}

static void every_stop_has_words(struct kunit *test)
{
	enum dwu_stop stop;

	for (stop = DWU_GO_ON; stop < DWU_NR_STOPS; stop++) {
		KUNIT_ASSERT_TRUE(test, dwu_stop_name(stop) && dwu_stop_reason(stop));
		KUNIT_EXPECT_NULL(test, strchr(dwu_stop_name(stop), ' '));
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(chains_of_frame_records),
	KUNIT_CASE(reads_stay_within_what_is_left),
	KUNIT_CASE(stack_smaller_than_a_word),
	KUNIT_CASE(only_an_interrupted_frame_may_stay_in_place),
	KUNIT_CASE(interrupt_leads_to_another_stack),
	KUNIT_CASE(overflowed_sp_still_finds_its_stack),
	KUNIT_CASE(wild_sp_gives_a_frame_and_no_more),
	KUNIT_CASE(wild_first_sp_costs_no_stack),
	KUNIT_CASE(every_stop_has_words),
	{}
};

static struct kunit_suite walk_suite = { .name = "dwu_walk", .test_cases = cases };

kunit_test_suite(walk_suite);
