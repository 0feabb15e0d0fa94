// SPDX-License-Identifier: GPL-2.0-only
/* What an A64 instruction does to the flow of control and to a frame. */

#include "arch/arm64/abi.h"
#include "program/abi.h"

#define FIELD(word, low, width) ((word) >> (low) & (BIT(width) - 1))

#define RT(word)	FIELD(word, 0, 5)
#define RN(word)	FIELD(word, 5, 5)
#define RT2(word)	FIELD(word, 10, 5)

/* stp x16, x30, [sp, #-16]!, with which the first entry of a PLT begins. */
#define PLT_PUSH	0xa9bf7bf0
#define PLT_JUMP	0xd61f0220

/* How a load or store indexes; both kinds of instruction count so. */
enum { POST_INDEX = 1, PRE_INDEX = 3 };

static s64 signed_field(u32 word, unsigned int low, unsigned int width)
{
	return sign_extend64(FIELD(word, low, width), width - 1);
}

static bool is(u32 word, u32 mask, u32 value)
{
	return (word & mask) == value;
}

static void go(struct dwu_instruction *instruction, enum dwu_flow flow, s64 words)
{
	instruction->flow = flow;
	instruction->distance = words * 4;
	if (flow == DWU_FLOW_CALL)
		dwu_add_effect(instruction, DWU_LOSES, DWU_ARM64_LR, 0, 0);
}

static void decode_register_jump(const u8 *code, u32 word, struct dwu_instruction *instruction)
{
	/* Linkers and compilers keep x16 and x17 for jumps to other functions. */
	bool leaves = RN(word) == 16 || RN(word) == 17 || RN(word) == DWU_ARM64_LR;

	go(instruction, leaves ? DWU_FLOW_RETURN : DWU_FLOW_INDIRECT, 0);
	if (word == PLT_JUMP && get_unaligned_le32(code - 16) == PLT_PUSH)
		dwu_add_effect(instruction, DWU_MOVES, DWU_ARM64_SP, DWU_ARM64_SP, 16);
}

static bool decode_flow(const u8 *code, u32 word, struct dwu_instruction *instruction)
{
	if (is(word, 0xfc000000, 0x14000000)) /* b */
		go(instruction, DWU_FLOW_JUMP, signed_field(word, 0, 26));
	else if (is(word, 0xfc000000, 0x94000000) || is(word, 0xfefff000, 0xd63f0000)) /* bl, blr */
		go(instruction, DWU_FLOW_CALL, 0);
	else if (is(word, 0xff000000, 0x54000000) || is(word, 0x7e000000, 0x34000000)) /* b.c, cb */
		go(instruction, DWU_FLOW_BRANCH, signed_field(word, 5, 19));
	else if (is(word, 0x7e000000, 0x36000000)) /* tbz, tbnz */
		go(instruction, DWU_FLOW_BRANCH, signed_field(word, 5, 14));
	else if (word == 0xd65f03c0 || is(word, 0xfffffbff, 0xd65f0bff)) /* ret, retaa, retab */
		go(instruction, DWU_FLOW_RETURN, 0);
	else if (is(word, 0xfefff000, 0xd61f0000)) /* br */
		decode_register_jump(code, word, instruction);
	else if (word >> 16 == 0 || is(word, 0xffe00000, 0xd4200000) || word >> 25 == 0x6b)
		go(instruction, DWU_FLOW_STOP, 0); /* udf, brk, and other jumps to a register */
	return instruction->flow;
}

/* As the register that is loaded or stored, 31 is zero and not sp. */
static void transfer(struct dwu_instruction *instruction, u32 word, u8 reg, s32 offset)
{
	if (reg != DWU_ARM64_SP)
		dwu_add_effect(instruction, FIELD(word, 22, 1) ? DWU_LOADS : DWU_STORES, reg,
			       RN(word), offset);
}

static void write_back(struct dwu_instruction *instruction, u32 word, u32 indexing, s32 offset)
{
	if (indexing == POST_INDEX || indexing == PRE_INDEX)
		dwu_add_effect(instruction, DWU_MOVES, RN(word), RN(word), offset);
}

/* ldp and stp */
static void decode_pair(u32 word, struct dwu_instruction *instruction)
{
	u32 indexing = FIELD(word, 23, 2), size = FIELD(word, 30, 2);
	bool vector = FIELD(word, 26, 1);
	s32 offset = signed_field(word, 15, 7) * (4 << (vector ? size : size / 2));
	s32 first = indexing == POST_INDEX ? 0 : offset;

	if (!vector && size == 2) {
		transfer(instruction, word, RT(word), first);
		transfer(instruction, word, RT2(word), first + 8);
	}
	write_back(instruction, word, indexing, offset);
}

/* ldr and str with nine signed bits of offset */
static void decode_single(u32 word, struct dwu_instruction *instruction)
{
	u32 indexing = FIELD(word, 10, 2);
	s32 offset = signed_field(word, 12, 9);

	if (is(word, 0xff800000, 0xf8000000))
		transfer(instruction, word, RT(word), indexing == POST_INDEX ? 0 : offset);
	write_back(instruction, word, indexing, offset);
}

/* Whether it is an add, sub or logical operation that can write sp, or addvl. */
static bool may_write_sp(u32 word)
{
	return is(word, 0x3fe00000, 0x0b200000) || is(word, 0xffa0f800, 0x04205000) ||
	       (is(word, 0x1f800000, 0x12000000) && FIELD(word, 29, 2) != 3);
}

void dwu_arm64_decode(const u8 *code, struct dwu_instruction *instruction)
{
	u32 word = get_unaligned_le32(code);
	s32 immediate = FIELD(word, 10, 12);

	instruction->size = 4;
	if (decode_flow(code, word, instruction))
		return;
	if (is(word, 0xbf800000, 0x91000000)) { /* add, sub */
		immediate <<= 12 * FIELD(word, 22, 1);
		dwu_add_effect(instruction, DWU_MOVES, RT(word), RN(word),
			       FIELD(word, 30, 1) ? -immediate : immediate);
	} else if (is(word, 0x3a000000, 0x28000000)) {
		decode_pair(word, instruction);
	} else if (is(word, 0x3b200000, 0x38000000)) {
		decode_single(word, instruction);
	} else if (is(word, 0xff800000, 0xf9000000)) { /* ldr, str */
		transfer(instruction, word, RT(word), immediate * 8);
	} else if (RT(word) == DWU_ARM64_SP && may_write_sp(word)) {
		dwu_add_effect(instruction, DWU_LOSES, DWU_ARM64_SP, 0, 0);
	}
}
