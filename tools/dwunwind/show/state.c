// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>

#include "tools/dwunwind/show/state.h"

#ifdef __aarch64__
#define X(n) { "x" #n, n }

const struct dwu_machine dwu_machine = { &dwu_abi_arm64, 32, 32, {
	X(0), X(1), X(2), X(3), X(4), X(5), X(6), X(7), X(8), X(9), X(10), X(11), X(12), X(13),
	X(14), X(15), X(16), X(17), X(18), X(19), X(20), X(21), X(22), X(23), X(24), X(25), X(26),
	X(27), X(28), X(29), X(30), { "sp", 31 },
} };
#else
#define R(n) { "r" #n, n }

const struct dwu_machine dwu_machine = { &dwu_abi_x86_64, 16, 16, {
	{ "rax", 0 }, { "rbx", 3 }, { "rcx", 2 }, { "rdx", 1 }, { "rsi", 4 }, { "rdi", 5 },
	{ "rbp", 6 }, { "rsp", 7 }, R(8), R(9), R(10), R(11), R(12), R(13), R(14), R(15),
} };
#endif

static void parse_frame(struct dwu_state *state, const char *line)
{
	struct dwu_recovered frame = {};
	int interrupted, used;
	unsigned int reg;
	u64 value;

	if (sscanf(line, "frame pc=%llx cfa=%llx interrupted=%d%n", &frame.regs.pc, &frame.cfa,
		   &interrupted, &used) != 3)
		return;
	frame.regs.interrupted = interrupted;
	for (line += used; sscanf(line, "%u=%llx%n", &reg, &value, &used) == 2; line += used)
		if (reg < DWU_NR_REGS)
			dwu_reg_set(&frame.regs, reg, value);
	*dwu_append(&state->frames) = frame;
}

static void parse_stack(struct dwu_state *state, const char *line)
{
	struct dwu_saved_stack stack = {};
	int used;

	if (sscanf(line, "stack %llx %n", &stack.address, &used) != 1)
		return;
	for (line += used; isxdigit(line[0]) && isxdigit(line[1]); line += 2) {
		const char digits[3] = { line[0], line[1] };

		*dwu_append(&stack.bytes) = strtoul(digits, NULL, 16);
	}
	*dwu_append(&state->stacks) = stack;
}

void dwu_state_parse(struct dwu_state *state, const char *text)
{
	char *copy = dwu_must(strdup(text)), *rest = copy, *line;

	*state = (struct dwu_state){};
	while ((line = strsep(&rest, "\n"))) {
		if (sscanf(line, "anchor %63s %llx", state->anchor, &state->anchor_address) == 2)
			continue;
		parse_frame(state, line);
		parse_stack(state, line);
	}
	free(copy);
}

void dwu_state_free(struct dwu_state *state)
{
	dwu_for_each(stack, &state->stacks)
		free(stack->bytes.at);
	free(state->stacks.at);
	free(state->frames.at);
}

const struct dwu_saved_stack *dwu_state_stack(const struct dwu_state *state, u64 address)
{
	dwu_for_each(stack, &state->stacks)
		if (address - stack->address < stack->bytes.count)
			return stack;
	return NULL;
}
