// SPDX-License-Identifier: GPL-2.0-only
/* Applying one rule to one frame. */

#include "arch/arm64/abi.h"
#include "arch/x86/abi.h"
#include "walk/apply.h"
#include "writer.h"

/* Only the stack can be read, and each word of it holds its own address plus STORED. */
#define STACK_LOW	0x1000
#define STACK_HIGH	0x2000
#define STORED		0x500000
#define SP		0x1100
#define FP		0x1180
/* Any other register holds its number plus this. */
#define LIVE		0x700

#define IS(from, plus)		.how = DWU_IS, .base = (from), .offset = (plus)
#define AT(from, plus)		.how = DWU_AT, .base = (from), .offset = (plus)
#define X86_RETURN_ADDRESS	DWU_SAVED_AT(DWU_X86_RETURN, -8)

static bool read_stack(const struct dwu_memory *memory, u64 address, u64 *value)
{
	*value = address + STORED;
	return address >= STACK_LOW && address < STACK_HIGH;
}

static struct dwu_step *frame(struct kunit *test, const struct dwu_abi *abi)
{
	struct dwu_step *step = kunit_kzalloc(test, sizeof(*step), GFP_KERNEL);
	unsigned int reg;

	KUNIT_ASSERT_NOT_NULL(test, step);
	step->abi = abi;
	step->memory.read = read_stack;
	for (reg = 0; reg < (abi == &dwu_abi_arm64 ? DWU_NR_REGS : DWU_X86_RETURN); reg++)
		dwu_reg_set(&step->regs, reg, LIVE + reg);
	dwu_reg_set(&step->regs, abi->sp, SP);
	dwu_reg_set(&step->regs, abi->fp, FP);
	return step;
}

static void x86_leaf(struct kunit *test)
{
	struct dwu_step *step = frame(test, &dwu_abi_x86_64);

	KUNIT_ASSERT_EQ(test, dwu_apply(step, step->abi->leaf), DWU_GO_ON);
	KUNIT_EXPECT_EQ(test, step->caller.pc, STORED + SP);
	KUNIT_EXPECT_EQ(test, step->caller.value[DWU_X86_RSP], SP + 8);
	KUNIT_EXPECT_EQ(test, step->caller.value[DWU_X86_R12], LIVE + 12);
	/* rbx, rbp, rsp and r12 to r15. */
	KUNIT_EXPECT_EQ(test, step->caller.known, 0xf0c8);
}

static void arm64_link_register_serves_once(struct kunit *test)
{
	struct dwu_step *step = frame(test, &dwu_abi_arm64);

	KUNIT_ASSERT_EQ(test, dwu_apply(step, step->abi->leaf), DWU_GO_ON);
	KUNIT_EXPECT_EQ(test, step->caller.pc, LIVE + 30);
	KUNIT_EXPECT_EQ(test, step->caller.value[DWU_ARM64_SP], SP);
	/* x19 to x29, and sp. */
	KUNIT_EXPECT_EQ(test, step->caller.known, 0xbff80000);
	step->regs = step->caller;
	KUNIT_EXPECT_EQ(test, dwu_apply(step, step->abi->leaf), DWU_STOP_REGISTER);
}

static const struct dwu_rule every_place = {
	.cfa = { IS(DWU_X86_RSP, 32) },
	.return_reg = DWU_X86_RETURN,
	.signal_frame = true,
	.count = 8,
	.saved = {
		{ .reg = DWU_X86_RAX, AT(DWU_X86_RSP, 8) },
		{ .reg = DWU_X86_RBX, IS(DWU_X86_R12, 0) },
		{ .reg = DWU_X86_RBP, IS(DWU_BASE_CFA, -16) },
		{ .reg = DWU_X86_R12, IS(DWU_X86_RBX, 0) },
		{ .reg = DWU_X86_R13, .how = DWU_UNDEFINED },
		{ .reg = DWU_X86_R14, .how = DWU_AT_EXPRESSION },
		{ .reg = DWU_X86_R15, AT(DWU_BASE_CFA, STACK_HIGH) },
		X86_RETURN_ADDRESS,
	},
};

static void registers_are_restored_or_lost(struct kunit *test)
{
	struct dwu_step *step = frame(test, &dwu_abi_x86_64);
	const u64 *value = step->caller.value;

	KUNIT_ASSERT_EQ(test, dwu_apply(step, &every_place), DWU_GO_ON);
	KUNIT_EXPECT_EQ(test, value[DWU_X86_RAX], STORED + SP + 8);
	KUNIT_EXPECT_EQ(test, value[DWU_X86_RBP], SP + 16);
	KUNIT_EXPECT_EQ(test, value[DWU_X86_RBX], LIVE + DWU_X86_R12);
	KUNIT_EXPECT_EQ(test, value[DWU_X86_R12], LIVE + DWU_X86_RBX);
	/* rax, rbx, rbp, rsp and r12. */
	KUNIT_EXPECT_EQ(test, step->caller.known, 0x10c9);
	KUNIT_EXPECT_TRUE(test, step->caller.interrupted);
}

static const struct stop_case {
	struct dwu_place cfa;
	struct dwu_place return_address;
	enum dwu_stop expected;
} stops[] = {
	{ { AT(DWU_X86_RBP, -8) }, { AT(DWU_X86_RSP, 0) }, DWU_GO_ON },
	{ { IS(DWU_X86_RSP, 8) }, { .how = DWU_UNDEFINED }, DWU_COMPLETE },
	{ { .how = DWU_UNDEFINED }, X86_RETURN_ADDRESS, DWU_STOP_REFUSED },
	{ { .how = DWU_IS_EXPRESSION }, X86_RETURN_ADDRESS, DWU_STOP_EXPRESSION },
	{ { IS(DWU_X86_RSP, 8) }, { .how = DWU_AT_EXPRESSION }, DWU_STOP_EXPRESSION },
	{ { IS(DWU_BASE_OTHER, 8) }, X86_RETURN_ADDRESS, DWU_STOP_REGISTER },
	{ { IS(DWU_X86_RETURN, 8) }, X86_RETURN_ADDRESS, DWU_STOP_REGISTER },
	{ { IS(DWU_X86_RSP, 8) }, { IS(DWU_BASE_OTHER, 0) }, DWU_STOP_REGISTER },
	{ { AT(DWU_X86_RAX, 0) }, X86_RETURN_ADDRESS, DWU_STOP_READ },
	{ { IS(DWU_X86_RAX, 0) }, X86_RETURN_ADDRESS, DWU_STOP_READ },
	{ { IS(DWU_X86_RSP, -SP - 8) }, { IS(DWU_X86_RAX, 0) }, DWU_STOP_READ },
};

static void reasons_to_stop(struct kunit *test)
{
	struct dwu_rule rule = { .return_reg = DWU_X86_RETURN, .count = 1 };
	struct dwu_step *step = frame(test, &dwu_abi_x86_64);
	size_t i;

	for (i = 0; i < ARRAY_SIZE(stops); i++) {
		rule.cfa = stops[i].cfa;
		rule.saved[0] = stops[i].return_address;
		rule.saved[0].reg = DWU_X86_RETURN;
		KUNIT_EXPECT_EQ_MSG(test, dwu_apply(step, &rule), stops[i].expected, "case %zu", i);
	}
}

static void address_does_not_wrap(struct kunit *test)
{
	static const struct dwu_rule rule = {
		.cfa = { IS(DWU_ARM64_SP, 16) },
		.return_reg = DWU_ARM64_LR,
	};
	struct dwu_step *step = frame(test, &dwu_abi_arm64);

	step->regs.value[DWU_ARM64_SP] = -8;
	KUNIT_EXPECT_EQ(test, dwu_apply(step, &rule), DWU_STOP_READ);
}

static u64 callers(struct kunit *test, struct dwu_step *step, const struct dwu_rule *rule, u8 reg)
{
	KUNIT_EXPECT_EQ(test, dwu_apply(step, rule), DWU_GO_ON);
	KUNIT_EXPECT_TRUE(test, dwu_reg_known(&step->caller, reg));
	return step->caller.value[reg];
}

static void popped_register_is_not_read_back(struct kunit *test)
{
	static const struct dwu_rule before_ret = {
		.cfa = { IS(DWU_X86_RSP, 8) },
		.return_reg = DWU_X86_RETURN,
		.count = 2,
		.saved = { DWU_SAVED_AT(DWU_X86_RBX, -16), X86_RETURN_ADDRESS },
	};
	struct dwu_step *step = frame(test, &dwu_abi_x86_64);

	step->regs.interrupted = true;
	KUNIT_EXPECT_EQ(test, callers(test, step, &before_ret, DWU_X86_RBX), LIVE + DWU_X86_RBX);
	step->red_zone = 128;
	KUNIT_EXPECT_EQ(test, callers(test, step, &before_ret, DWU_X86_RBX), STORED + SP - 8);
}

static void popped_frame_pointer_is_not_followed(struct kunit *test)
{
	static const struct dwu_rule realigned = {
		.cfa = { IS(DWU_X86_R10, 0) },
		.return_reg = DWU_X86_RETURN,
		.count = 2,
		.saved = { { .reg = DWU_X86_RBP, AT(DWU_X86_RBP, 0) }, X86_RETURN_ADDRESS },
	};
	struct dwu_step *step = frame(test, &dwu_abi_x86_64);

	step->regs.interrupted = true;
	step->regs.value[DWU_X86_R10] = FP + 64;
	KUNIT_EXPECT_EQ(test, callers(test, step, &realigned, DWU_X86_RBP), STORED + FP);
	step->regs.value[DWU_X86_R10] = FP - 64;
	KUNIT_EXPECT_EQ(test, callers(test, step, &realigned, DWU_X86_RBP), FP);
}

static void check_frame_record(struct kunit *test, const struct dwu_abi *abi, u32 known)
{
	struct dwu_step *step = frame(test, abi);

	KUNIT_ASSERT_EQ(test, dwu_apply_frame_record(step), DWU_GO_ON);
	KUNIT_EXPECT_EQ(test, step->caller.value[abi->fp], STORED + FP);
	KUNIT_EXPECT_EQ(test, step->caller.pc, STORED + FP + 8);
	KUNIT_EXPECT_EQ(test, step->cfa, FP + 16);
	KUNIT_EXPECT_EQ(test, step->caller.known, known);
}

static void frame_records(struct kunit *test)
{
	check_frame_record(test, &dwu_abi_x86_64, BIT(DWU_X86_RBP) | BIT(DWU_X86_RSP));
	check_frame_record(test, &dwu_abi_arm64, BIT(DWU_ARM64_FP));
}

static void sp_follows_from_the_record(struct kunit *test)
{
	/* sub sp, sp, #96; stp x29, x30, [sp, #32]; add x29, sp, #32 */
	static const struct dwu_rule rule = {
		.cfa = { IS(DWU_ARM64_SP, 96) },
		.count = 2,
		.saved = { DWU_SAVED_AT(DWU_ARM64_FP, -64), DWU_SAVED_AT(DWU_ARM64_LR, -56) },
	};
	const struct dwu_abi *abi = &dwu_abi_arm64;
	struct dwu_regs *regs = &frame(test, abi)->regs;
	u64 sp = 0;

	KUNIT_EXPECT_TRUE(test, dwu_sp_from_record(abi, &rule, regs, &sp));
	KUNIT_EXPECT_EQ(test, sp, FP - 32);
	KUNIT_EXPECT_FALSE(test, dwu_sp_from_record(abi, abi->leaf, regs, &sp));
	KUNIT_EXPECT_FALSE(test, dwu_sp_from_record(abi, abi->frame_record, regs, &sp));
	regs->known = 0;
	KUNIT_EXPECT_FALSE(test, dwu_sp_from_record(abi, &rule, regs, &sp));
}

static void return_address_is_looked_up_inside_the_call(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, dwu_lookup_pc(0x100, false), 0xff);
	KUNIT_EXPECT_EQ(test, dwu_lookup_pc(0x100, true), 0x100);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(x86_leaf),
	KUNIT_CASE(arm64_link_register_serves_once),
	KUNIT_CASE(registers_are_restored_or_lost),
	KUNIT_CASE(reasons_to_stop),
	KUNIT_CASE(address_does_not_wrap),
	KUNIT_CASE(popped_register_is_not_read_back),
	KUNIT_CASE(popped_frame_pointer_is_not_followed),
	KUNIT_CASE(frame_records),
	KUNIT_CASE(sp_follows_from_the_record),
	KUNIT_CASE(return_address_is_looked_up_inside_the_call),
	{}
};

static struct kunit_suite apply_suite = { .name = "dwu_apply", .test_cases = cases };

kunit_test_suite(apply_suite);
