// SPDX-License-Identifier: GPL-2.0-only
/*
 * The walker, with arbitrary rules, registers and stacks at once. It may read
 * only what it has not yet walked of its stacks, and must end in time.
 */

#include "fuzz.h"
#include "walk/walk.h"

#define ARENA_WORDS	128
#define NR_STACKS	3
#define NR_RULES	4

/* The stacks are cut from this. They may touch, and be in any order. */
static u64 arena[ARENA_WORDS];
static struct dwu_stack given[DWU_MAX_STACKS];
static struct dwu_rule rules[NR_RULES];
static struct dwu_walk walk;

/* Most words point near the arena, since a random one would end every walk at once. */
static u64 read_word(struct dwu_cursor *input)
{
	u8 choice = dwu_u8(input);

	if (choice == 0xff)
		return dwu_u64(input);
	if (choice == 0xfe)
		return (uintptr_t)arena + (s16)dwu_u16(input);
	return (uintptr_t)arena + ((int)choice - 8) * 8;
}

static struct dwu_place read_place(struct dwu_cursor *input, u16 reg)
{
	struct dwu_place place = { .reg = reg };
	s8 words = dwu_u8(input);

	place.offset = words == INT8_MIN ? (s32)dwu_u32(input) : words * 8;
	place.how = dwu_u8(input) % (DWU_AT_EXPRESSION + 1);
	place.base = dwu_u8(input) % (DWU_BASE_OTHER + 1);
	return place;
}

/* Any rule that the table fuzzer would accept from the compiler. */
static void read_rule(struct dwu_cursor *input, struct dwu_rule *rule)
{
	u32 saved = dwu_u32(input);
	u8 flags = dwu_u8(input);

	*rule = (struct dwu_rule){ .return_reg = flags % DWU_NR_REGS, .signal_frame = flags >> 7 };
	rule->cfa = read_place(input, 0);
	for (; saved; saved &= saved - 1)
		rule->saved[rule->count++] = read_place(input, __ffs(saved));
}

/* Return how many words the stacks have. */
static unsigned int read_stacks(struct dwu_cursor *input)
{
	unsigned int first = dwu_u8(input), next = 0, words = 0, i;

	for (i = 0; i < NR_STACKS; i++) {
		unsigned int low = next + dwu_u8(input) % 8;

		next = low + dwu_u8(input) % (ARENA_WORDS / NR_STACKS - 8);
		walk.stacks[(first + i * 4) % DWU_MAX_STACKS] =
			(struct dwu_stack){ (uintptr_t)&arena[low], (uintptr_t)&arena[next] };
		words += next - low;
	}
	memcpy(given, walk.stacks, sizeof(given));
	return words;
}

static struct dwu_stack *stack_with(u64 address)
{
	struct dwu_stack *stack;

	for (stack = given; stack < given + DWU_MAX_STACKS; stack++)
		if (address >= stack->low && address < stack->high)
			return stack;
	return NULL;
}

static bool checked_read(const struct dwu_memory *memory, u64 address, u64 *value)
{
	if (!dwu_walk_read(&walk, address, value))
		return false;
	assert(address % 8 == 0 && stack_with(address));
	return true;
}

static enum dwu_stop step_once(u8 method)
{
	const struct dwu_rule *rule = &rules[method % NR_RULES];
	struct dwu_step *step = &walk.step;
	unsigned int left = walk.stack;
	struct dwu_stack *stack;
	enum dwu_stop stop;
	u64 sp, record[2];

	if (!dwu_reg_known(&step->regs, step->abi->sp) &&
	    dwu_sp_from_record(step->abi, rule, &step->regs, &sp))
		dwu_reg_set(&step->regs, step->abi->sp, sp);
	sp = step->regs.value[step->abi->sp];
	if (dwu_walk_copy(&walk, sp, record, sizeof(record)))
		assert(stack_with(sp) && stack_with(sp + 8));

	if (method & 0x10)
		stop = dwu_apply_frame_record(step);
	else
		stop = dwu_apply(step, method & 0x20 ? step->abi->leaf : rule);
	if (stop)
		return stop;
	if (!dwu_walk_advance(&walk))
		return DWU_STOP_OFF_STACK;
	/* What lies below the CFA has been walked, and so has all of a stack that is left. */
	stack = stack_with(step->cfa);
	if (stack)
		stack->low = step->cfa;
	if (walk.stack != left)
		given[left].high = 0;
	return DWU_GO_ON;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct dwu_cursor input = dwu_cursor(data, size);
	u8 flags = dwu_u8(&input), methods[8];
	unsigned int words, steps = 0, i;
	enum dwu_stop stop;

	walk = (struct dwu_walk){ .step.regs.interrupted = flags & 2 };
	walk.step.regs.known = ~dwu_u32(&input);
	words = read_stacks(&input);
	for (i = 0; i < ARRAY_SIZE(methods); i++)
		methods[i] = dwu_u8(&input);
	for (i = 0; i < DWU_NR_REGS; i++)
		walk.step.regs.value[i] = read_word(&input);
	for (i = 0; i < NR_RULES; i++)
		read_rule(&input, &rules[i]);
	for (i = 0; i < ARENA_WORDS; i++)
		arena[i] = read_word(&input);

	dwu_walk_start(&walk, dwu_fuzz_abi(flags));
	walk.step.memory.read = checked_read;
	walk.step.red_zone = flags & 4 ? 128 : 0;
	/* A step uses up a word or a stack, or stays in place, which it cannot do twice running. */
	while (!(stop = step_once(methods[steps % ARRAY_SIZE(methods)])))
		assert(++steps <= 2 * (words + NR_STACKS) + 1);
	assert(*dwu_stop_name(stop) && *dwu_stop_reason(stop));
	return 0;
}
