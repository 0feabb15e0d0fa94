// SPDX-License-Identifier: GPL-2.0-only
/*
 * The two quick ways to take a step, beside the long one. They may decline,
 * but must not find another caller, and must not read outside the stack.
 */

#include "fuzz.h"
#include "walk/shortcut.h"

#define STACK_WORDS	48
#define ADDRESS		0x1234

/* ASan guards both its ends. The stack pointer is at its bottom. */
static u64 *stack;
static u64 entries[DWU_MEMO_ENTRIES];

static u64 read_word(struct dwu_cursor *input)
{
	s8 words = dwu_u8(input);

	return words == INT8_MIN ? dwu_u64(input) : (uintptr_t)stack + words * 8;
}

static struct dwu_place read_place(struct dwu_cursor *input, const struct dwu_abi *abi, u16 reg)
{
	const u8 bases[] = { DWU_BASE_CFA, abi->sp, abi->fp, 3 };
	struct dwu_place place = { .reg = reg, .offset = (s8)dwu_u8(input) * 4 };
	u8 choice = dwu_u8(input);

	place.how = choice & 4 ? DWU_IS : DWU_AT;
	place.base = bases[choice % ARRAY_SIZE(bases)];
	return place;
}

static void read_rule(struct dwu_cursor *input, const struct dwu_abi *abi, struct dwu_rule *rule)
{
	u32 saved = dwu_u32(input) & (abi->callee_saved | BIT(abi->leaf->return_reg));

	*rule = (struct dwu_rule){ .return_reg = abi->leaf->return_reg };
	rule->cfa = read_place(input, abi, 0);
	if (rule->cfa.base == DWU_BASE_CFA)
		rule->cfa.base = abi->sp;
	for (; saved; saved &= saved - 1)
		rule->saved[rule->count++] = read_place(input, abi, __ffs(saved));
	dwu_rule_mark_plain(rule);
}

static void check_plain_step(struct dwu_walk walk, const struct dwu_rule *rule,
			     const struct dwu_regs *caller)
{
	const struct dwu_regs *regs = &walk.step.regs;
	u32 known;
	u64 cfa;

	if (!dwu_walk_plain_cfa(&walk, rule, &cfa))
		return;
	dwu_walk_plain_step(&walk.step, rule, cfa, dwu_walk_plain_return(rule, cfa));
	assert(caller && regs->pc == caller->pc && regs->known == caller->known);
	for (known = regs->known; known; known &= known - 1)
		assert(regs->value[__ffs(known)] == caller->value[__ffs(known)]);
}

static void check_shortcut(const struct dwu_memo *memo, const struct dwu_step *step,
			   const struct dwu_rule *rule, u64 other_fp)
{
	const struct dwu_abi *abi = step->abi;
	const struct dwu_regs *regs = &step->regs;
	u64 fp = regs->value[abi->fp], top = (uintptr_t)(stack + STACK_WORDS);
	int bits = dwu_shortcut_of(abi, rule, fp, step->cfa, regs->interrupted);
	struct dwu_footing at = { ADDRESS, (uintptr_t)stack, fp, top };
	unsigned long found[STACK_WORDS + 1];
	u64 *entry;

	if (bits == DWU_NO_SHORTCUT || bits == DWU_KIND_LEAF)
		return;
	entry = dwu_memo_add(memo, ADDRESS, bits);
	assert(dwu_memo_find(memo, ADDRESS, false) == bits);
	assert(dwu_memo_find(memo, ADDRESS, true) == DWU_NO_SHORTCUT);
	if (dwu_take_calls(memo, &at, found, found + 1) > found)
		assert(at.pc == step->caller.pc && at.fp == step->caller.value[abi->fp] &&
		       (memo->follows_records || at.sp == step->cfa));

	/* It will be replayed on other frames, whatever they hold. */
	at = (struct dwu_footing){ ADDRESS, (uintptr_t)stack, other_fp & ~7ULL, top };
	assert(dwu_take_calls(memo, &at, found, found + STACK_WORDS + 1) <= found + STACK_WORDS);
	*entry = 0;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct dwu_memo by_offsets = { entries, false, 1 };
	static const struct dwu_memo by_records = { entries, true, 4 };
	struct dwu_cursor input = dwu_cursor(data, size);
	u8 flags = dwu_u8(&input);
	const struct dwu_abi *abi = dwu_fuzz_abi(flags);
	struct dwu_walk walk = { .step.regs = { .known = U32_MAX, .interrupted = flags & 2 } }, far;
	struct dwu_rule rule;
	bool has_caller;
	u64 other_fp;
	u32 i;

	stack = malloc(STACK_WORDS * sizeof(*stack));
	read_rule(&input, abi, &rule);
	walk.step.regs.value[abi->fp] = read_word(&input);
	walk.step.regs.value[3] = read_word(&input);
	walk.step.regs.value[abi->sp] = (uintptr_t)stack;
	other_fp = read_word(&input);
	for (i = 0; i < STACK_WORDS; i++)
		stack[i] = dwu_left(&input) ? read_word(&input) : flags & 4 ? ADDRESS : i;
	walk.stacks[0] = (struct dwu_stack){ (uintptr_t)stack, (uintptr_t)(stack + STACK_WORDS) };
	dwu_walk_start(&walk, abi);

	has_caller = !dwu_apply(&walk.step, &rule);
	far = walk;
	has_caller = has_caller && dwu_walk_advance(&far) && dwu_walk_is_on_stack(&far);
	check_plain_step(walk, &rule, has_caller ? &walk.step.caller : NULL);
	if (has_caller)
		check_shortcut(abi->record_anywhere ? &by_records : &by_offsets, &walk.step, &rule,
			       other_fp);
	free(stack);
	return 0;
}
