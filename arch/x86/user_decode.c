// SPDX-License-Identifier: GPL-2.0-only
/* The size of an x86-64 instruction, and what it does to the flow of control and to a frame. */

#include "arch/x86/abi.h"
#include "dwarf/cursor.h"
#include "program/abi.h"

#define LONGEST_INSTRUCTION	15
#define REX_B			BIT(0)
#define REX_R			BIT(2)
#define REX_W			BIT(3)
#define NO_REGISTER		DWU_BASE_OTHER

/*
 * What follows each opcode. '.' nothing; 'b', 'd', 'q' a number of 1, 4 or 8 bytes;
 * 'z' one of 2 or 4; 'v' one of 2, 4 or 8; 'm' a ModRM byte; 'B' and 'Z' that and a number;
 * 'p' it is a prefix; 'x' it is invalid, or nothing that a function goes on after.
 */
static const char one_byte_forms[16][17] = {
	"mmmmbzxxmmmmbzxx", "mmmmbzxxmmmmbzxx", "mmmmbzpxmmmmbzpx", "mmmmbzpxmmmmbzpx",
	"pppppppppppppppp", "................", "xxxmppppzZbB....", "bbbbbbbbbbbbbbbb",
	"BZxBmmmmmmmmmmmm", "..........x.....", "qqqq....bz......", "bbbbbbbbvvvvvvvv",
	"BBx.xxBZx.xxxbxx", "mmmmxxx.mmmmmmmm", "bbbbbbbbddxb....", "pxppx.mm......mm",
};

static const char two_byte_forms[16][17] = {
	"mmmmx.xxxxxxxmxx", "mmmmmmmmmmmmmmmm", "mmmmxxxxmmmmmmmm", "x.x.xxxxxxxxxxxx",
	"mmmmmmmmmmmmmmmm", "mmmmmmmmmmmmmmmm", "mmmmmmmmmmmmmmmm", "BBBBmmm.mmmmmmmm",
	"dddddddddddddddd", "mmmmmmmmmmmmmmmm", "xx.mBmxxxxxmBmmm", "mmmmmmmmmxBmmmmm",
	"mmBmBBBm........", "mmmmmmmmmmmmmmmm", "mmmmmmmmmmmmmmmm", "mmmmmmmmmmmmmmmx",
};

/* Registers are by DWARF number. The ModRM operand is @direct, or in memory at @base. */
struct fields {
	u8 rex;
	bool short_operand;
	u8 map;
	u8 opcode;
	u8 extension;
	u8 reg;
	u8 direct;
	u8 base;
	bool from_pc;
	s32 displacement;
	s64 immediate;
};

static u8 dwarf_number(u8 low_bits, bool extended)
{
	static const u8 numbers[] = { DWU_X86_RAX, DWU_X86_RCX, DWU_X86_RDX, DWU_X86_RBX,
				      DWU_X86_RSP, DWU_X86_RBP, DWU_X86_RSI, DWU_X86_RDI };

	return extended ? DWU_X86_R8 + (low_bits & 7) : numbers[low_bits & 7];
}

static s64 read_signed(struct dwu_cursor *code, unsigned int size)
{
	const u8 *bytes = dwu_take(code, size);

	/* The window reaches far enough beyond any instruction. */
	return bytes && size ? sign_extend64(get_unaligned_le64(bytes), 8 * size - 1) : 0;
}

static char form_of(u8 map, u8 opcode)
{
	if (map > 1)
		return map == 3 ? 'B' : 'm';
	return (map ? two_byte_forms : one_byte_forms)[opcode / 16][opcode % 16];
}

/* Read prefixes and escapes, up to and with the opcode. Return its form. */
static char read_opcode(struct dwu_cursor *code, struct fields *fields)
{
	u8 byte;

	while (form_of(0, byte = dwu_u8(code)) == 'p') {
		fields->rex = (byte & 0xf0) == 0x40 ? byte : 0;
		fields->short_operand |= byte == 0x66;
	}
	if (byte == 0xc4 || byte == 0x62) { /* VEX of three bytes, EVEX */
		fields->map = dwu_u8(code) & 7 ?: 2;
		dwu_take(code, byte == 0xc4 ? 1 : 2);
	} else if (byte == 0xc5) {
		fields->map = 1;
		dwu_u8(code);
	} else if (byte == 0x0f) {
		fields->map = *code->pos == 0x38 ? 2 : *code->pos == 0x3a ? 3 : 1;
		dwu_take(code, fields->map > 1);
	}
	fields->opcode = fields->map ? dwu_u8(code) : byte;
	return form_of(fields->map, fields->opcode);
}

static void read_modrm(struct dwu_cursor *code, struct fields *fields)
{
	u8 modrm = dwu_u8(code), mode = modrm >> 6, base = modrm & 7;
	bool indexed = false, absolute;

	fields->extension = modrm >> 3 & 7;
	fields->reg = dwarf_number(fields->extension, fields->rex & REX_R);
	if (mode == 3) {
		fields->direct = dwarf_number(base, fields->rex & REX_B);
		return;
	}
	fields->from_pc = !mode && base == 5;
	if (base == 4) {
		u8 sib = dwu_u8(code);

		indexed = (sib >> 3 & 7) != 4 || fields->rex & BIT(1);
		base = sib & 7;
	}
	absolute = !mode && base == 5;
	fields->displacement = read_signed(code, mode == 2 || absolute ? 4 : mode);
	if (!indexed && !absolute)
		fields->base = dwarf_number(base, fields->rex & REX_B);
}

static unsigned int immediate_size(char form, const struct fields *fields)
{
	unsigned int word = fields->short_operand && !(fields->rex & REX_W) ? 2 : 4;

	/* Of this group, only test has one. */
	if (!fields->map && (fields->opcode & ~1) == 0xf6 && fields->extension < 2)
		return fields->opcode & 1 ? word : 1;
	switch (form) {
	case 'b':
	case 'B':
		return 1;
	case 'z':
	case 'Z':
		return word;
	case 'd':
		return 4;
	case 'q':
		return 8;
	case 'v':
		return fields->rex & REX_W ? 8 : word;
	}
	return 0;
}

static void move_sp(struct dwu_instruction *instruction, s32 distance)
{
	dwu_add_effect(instruction, DWU_MOVES, DWU_X86_RSP, DWU_X86_RSP, distance);
}

static void push(struct dwu_instruction *instruction, u8 reg)
{
	move_sp(instruction, -8);
	dwu_add_effect(instruction, DWU_STORES, reg, DWU_X86_RSP, 0);
}

static void pop(struct dwu_instruction *instruction, u8 reg)
{
	dwu_add_effect(instruction, DWU_LOADS, reg, DWU_X86_RSP, 0);
	move_sp(instruction, 8);
}

static void leave_function(struct dwu_instruction *instruction, enum dwu_flow flow)
{
	instruction->flow = flow;
	pop(instruction, DWU_X86_RETURN);
}

/* The opcode 0xff. The first entry of a PLT pushes a second word, and then jumps. */
static void decode_indirect(const u8 *code, const struct fields *fields,
			    struct dwu_instruction *instruction)
{
	if (fields->extension == 2) {
		instruction->flow = DWU_FLOW_CALL;
	} else if (fields->extension == 4) {
		if (fields->from_pc && code[-6] == 0xff && code[-5] == 0x35)
			move_sp(instruction, 16);
		leave_function(instruction, fields->from_pc ? DWU_FLOW_RETURN : DWU_FLOW_INDIRECT);
	} else if (fields->extension == 6) {
		push(instruction, NO_REGISTER);
	} else if (fields->extension > 1) {
		instruction->flow = DWU_FLOW_STOP;
	}
}

/* The operations on 64 bits with which compilers build frames and take them down. */
static void decode_wide(const struct fields *fields, struct dwu_instruction *instruction)
{
	enum { ADD = 0, SUB = 5, CMP = 7 };
	bool is_direct = fields->direct != NO_REGISTER;
	u8 op = fields->opcode;

	if (op == 0x89 && is_direct)
		dwu_add_effect(instruction, DWU_MOVES, fields->direct, fields->reg, 0);
	else if (op == 0x8b && is_direct)
		dwu_add_effect(instruction, DWU_MOVES, fields->reg, fields->direct, 0);
	else if (op == 0x89 || op == 0x8b || op == 0x8d)
		dwu_add_effect(instruction,
			       op == 0x89 ? DWU_STORES : op == 0x8b ? DWU_LOADS : DWU_MOVES,
			       fields->reg, fields->base, fields->displacement);
	else if ((op == 0x81 || op == 0x83) && fields->direct == DWU_X86_RSP &&
		 (fields->extension == ADD || fields->extension == SUB))
		move_sp(instruction,
			fields->extension == ADD ? fields->immediate : -fields->immediate);
	else if (op == 0x81 || op == 0x83 ?
			 fields->direct == DWU_X86_RSP && fields->extension != CMP :
			 op < 0x38 && (op & 2 ? fields->reg : fields->direct) == DWU_X86_RSP)
		dwu_add_effect(instruction, DWU_LOSES, DWU_X86_RSP, 0, 0);
}

static void decode_one_byte(const u8 *code, const struct fields *fields,
			    struct dwu_instruction *instruction)
{
	u8 reg = dwarf_number(fields->opcode, fields->rex & REX_B);

	switch (fields->opcode) {
	case 0x50 ... 0x57:
		return push(instruction, reg);
	case 0x58 ... 0x5f:
		return pop(instruction, reg);
	case 0x68:
	case 0x6a:
	case 0x9c:
		return push(instruction, NO_REGISTER);
	case 0x8f:
	case 0x9d:
		return pop(instruction, NO_REGISTER);
	case 0xc3:
		return leave_function(instruction, DWU_FLOW_RETURN);
	case 0xff:
		return decode_indirect(code, fields, instruction);
	case 0xc9: /* leave */
		dwu_add_effect(instruction, DWU_MOVES, DWU_X86_RSP, DWU_X86_RBP, 0);
		return pop(instruction, DWU_X86_RBP);
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
		instruction->flow = DWU_FLOW_BRANCH;
		return;
	case 0xe8:
		instruction->flow = DWU_FLOW_CALL;
		return;
	case 0xe9:
	case 0xeb:
		instruction->flow = DWU_FLOW_JUMP;
		return;
	}
	if (fields->rex & REX_W)
		decode_wide(fields, instruction);
}

void dwu_x86_decode(const u8 *code, struct dwu_instruction *instruction)
{
	struct fields fields = { .direct = NO_REGISTER, .base = NO_REGISTER };
	struct dwu_cursor cursor = dwu_cursor(code, LONGEST_INSTRUCTION);
	char form = read_opcode(&cursor, &fields);

	if (form == 'm' || form == 'B' || form == 'Z')
		read_modrm(&cursor, &fields);
	fields.immediate = read_signed(&cursor, immediate_size(form, &fields));
	instruction->size = cursor.pos - code;
	if (form == 'x' || cursor.failed)
		instruction->flow = DWU_FLOW_STOP;
	else if (!fields.map)
		decode_one_byte(code, &fields, instruction);
	else if (form == 'd')
		instruction->flow = DWU_FLOW_BRANCH;
	instruction->distance = instruction->size + (s64)(s32)fields.immediate;
}
