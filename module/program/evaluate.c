// SPDX-License-Identifier: GPL-2.0-only
/* The stack machine of DWARF 5, 2.5.1, as far as 6.4.2 allows it in CFI. */

#include "program/evaluate.h"

enum {
	OP_DEREF = 0x06,
	OP_CONST1U = 0x08, OP_CONST1S, OP_CONST2U, OP_CONST2S, OP_CONST4U, OP_CONST4S,
	OP_CONST8U, OP_CONST8S, OP_CONSTU, OP_CONSTS,
	OP_DUP, OP_DROP, OP_OVER, OP_PICK, OP_SWAP, OP_ROT,
	OP_ABS = 0x19, OP_AND, OP_DIV, OP_MINUS, OP_MOD, OP_MUL, OP_NEG, OP_NOT, OP_OR, OP_PLUS,
	OP_PLUS_UCONST, OP_SHL, OP_SHR, OP_SHRA, OP_XOR,
	OP_BRA, OP_EQ, OP_GE, OP_GT, OP_LE, OP_LT, OP_NE, OP_SKIP,
	OP_LIT0, OP_LIT31 = 0x4f,
	OP_BREG0 = 0x70, OP_BREG31 = 0x8f,
	OP_BREGX = 0x92,
	OP_DEREF_SIZE = 0x94,
	OP_NOP = 0x96,
};

/* As with the cursor, failure is sticky: @stop is looked at after each operation. */
struct machine {
	struct dwu_cursor code;
	const u8 *start;
	const struct dwu_step *step;
	u64 pc_reg;
	enum dwu_stop stop;
	unsigned int depth;
	u64 stack[DWU_MAX_OPERANDS];
};

static u64 fail(struct machine *machine, enum dwu_stop stop)
{
	machine->stop = machine->stop ?: stop;
	return 0;
}

static void push(struct machine *machine, u64 value)
{
	if (machine->depth < DWU_MAX_OPERANDS)
		machine->stack[machine->depth++] = value;
	else
		fail(machine, DWU_STOP_REFUSED);
}

static u64 peek(struct machine *machine, unsigned int below_top)
{
	if (below_top >= machine->depth)
		return fail(machine, DWU_STOP_REFUSED);
	return machine->stack[machine->depth - 1 - below_top];
}

static u64 pop(struct machine *machine)
{
	return machine->depth ? machine->stack[--machine->depth] : fail(machine, DWU_STOP_REFUSED);
}

/* Move the top of the stack under the @count - 1 entries below it. */
static void rotate(struct machine *machine, unsigned int count)
{
	u64 top = peek(machine, 0), *first;

	peek(machine, count - 1);
	if (machine->stop)
		return;
	first = &machine->stack[machine->depth - count];
	memmove(first + 1, first, (count - 1) * sizeof(*first));
	*first = top;
}

static u64 read_constant(struct dwu_cursor *code, u8 op)
{
	unsigned int size = 1 << (op - OP_CONST1U) / 2;
	const u8 *bytes = dwu_take(code, size);
	u64 value = 0;

	if (bytes)
		memcpy(&value, bytes, size);
	return (op - OP_CONST1U) % 2 ? sign_extend64(value, 8 * size - 1) : value;
}

static void push_register(struct machine *machine, u64 reg)
{
	const struct dwu_regs *regs = &machine->step->regs;
	u64 offset = dwu_sleb(&machine->code);

	if (reg == machine->pc_reg)
		push(machine, regs->pc + offset);
	else if (dwu_reg_known(regs, reg))
		push(machine, regs->value[reg] + offset);
	else
		fail(machine, DWU_STOP_REGISTER);
}

static void dereference(struct machine *machine, unsigned int size)
{
	const struct dwu_memory *memory = &machine->step->memory;
	u64 address = pop(machine), value;

	if (machine->stop || !size || size > sizeof(value))
		fail(machine, DWU_STOP_REFUSED);
	else if (memory->read(memory, address, &value))
		push(machine, value & GENMASK(8 * size - 1, 0));
	else
		fail(machine, DWU_STOP_READ);
}

static void branch(struct machine *machine, bool taken)
{
	struct dwu_cursor *code = &machine->code;
	s16 distance = dwu_u16(code);
	long target = code->pos - machine->start + distance;

	if (target < 0 || target > code->end - machine->start)
		fail(machine, DWU_STOP_REFUSED);
	else if (taken)
		code->pos = machine->start + target;
}

static u64 divide(struct machine *machine, u8 op, u64 left, u64 right)
{
	if (!right)
		return fail(machine, DWU_STOP_REFUSED);
	if (op == OP_MOD)
		return left % right;
	/* The least number divided by -1 would trap. */
	return right == U64_MAX ? -left : (s64)left / (s64)right;
}

static u64 combine(struct machine *machine, u8 op)
{
	u64 right = pop(machine), left = pop(machine);

	switch (op) {
	case OP_AND:
		return left & right;
	case OP_OR:
		return left | right;
	case OP_XOR:
		return left ^ right;
	case OP_PLUS:
		return left + right;
	case OP_MINUS:
		return left - right;
	case OP_MUL:
		return left * right;
	case OP_SHL:
		return right < 64 ? left << right : 0;
	case OP_SHR:
		return right < 64 ? left >> right : 0;
	case OP_SHRA:
		return (s64)left >> min_t(u64, right, 63);
	case OP_EQ:
		return left == right;
	case OP_NE:
		return left != right;
	case OP_GE:
		return (s64)left >= (s64)right;
	case OP_GT:
		return (s64)left > (s64)right;
	case OP_LE:
		return (s64)left <= (s64)right;
	case OP_LT:
		return (s64)left < (s64)right;
	case OP_DIV:
	case OP_MOD:
		return divide(machine, op, left, right);
	}
	return fail(machine, DWU_STOP_REFUSED);
}

static u64 absolute(u64 value)
{
	return (s64)value < 0 ? -value : value;
}

static void execute(struct machine *machine)
{
	struct dwu_cursor *code = &machine->code;
	u8 op = dwu_u8(code);

	switch (op) {
	case OP_LIT0 ... OP_LIT31:
		return push(machine, op - OP_LIT0);
	case OP_CONST1U ... OP_CONST8S:
		return push(machine, read_constant(code, op));
	case OP_CONSTU:
		return push(machine, dwu_uleb(code));
	case OP_CONSTS:
		return push(machine, dwu_sleb(code));
	case OP_BREG0 ... OP_BREG31:
		return push_register(machine, op - OP_BREG0);
	case OP_BREGX:
		return push_register(machine, dwu_uleb(code));
	case OP_DEREF:
		return dereference(machine, sizeof(u64));
	case OP_DEREF_SIZE:
		return dereference(machine, dwu_u8(code));
	case OP_DUP:
		return push(machine, peek(machine, 0));
	case OP_OVER:
		return push(machine, peek(machine, 1));
	case OP_PICK:
		return push(machine, peek(machine, dwu_u8(code)));
	case OP_SWAP:
		return rotate(machine, 2);
	case OP_ROT:
		return rotate(machine, 3);
	case OP_ABS:
		return push(machine, absolute(pop(machine)));
	case OP_NEG:
		return push(machine, -pop(machine));
	case OP_NOT:
		return push(machine, ~pop(machine));
	case OP_PLUS_UCONST:
		return push(machine, pop(machine) + dwu_uleb(code));
	case OP_BRA:
		return branch(machine, pop(machine));
	case OP_SKIP:
		return branch(machine, true);
	case OP_NOP:
		return;
	case OP_DROP:
		pop(machine);
		return;
	}
	push(machine, combine(machine, op));
}

enum dwu_stop dwu_evaluate(struct dwu_cursor block, const struct dwu_step *step, u64 pc_reg,
			   const u64 *initial, u64 *result)
{
	struct machine machine = { block, block.pos, step, pc_reg };
	unsigned int operations;

	if (initial)
		push(&machine, *initial);
	for (operations = 0; operations < DWU_MAX_OPERATIONS; operations++) {
		if (machine.stop || machine.code.failed || !dwu_left(&machine.code))
			break;
		execute(&machine);
	}
	if (machine.code.failed || dwu_left(&machine.code))
		fail(&machine, DWU_STOP_REFUSED);
	*result = pop(&machine);
	return machine.stop;
}
