/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The stored form of a pack's source map, shared by its writer and its reader.
 * Documentation/pack-format.rst has the grammar. Changing a value here makes a new version.
 */
#ifndef DWU_SOURCE_FORMAT_H
#define DWU_SOURCE_FORMAT_H

#include "dwarf/regs.h"

#define DWU_PACK_VERSION	1
#define DWU_PACK_MAGIC		"DWUNPACK"
#define DWU_SEAL_SECTION	".dwu.seal"

/* Some debug info was out of reach, so the pack is worth making again. */
#define DWU_PACK_INCOMPLETE	BIT(0)

/* The last bytes of a pack, in every version. @crc is zlib's CRC-32 of all that precedes it. */
struct dwu_seal {
	char magic[8];
	u32 version;
	u32 flags;
	u32 crc;
};

/* Each part is a section. Its records refer, by offset, only to records of earlier parts. */
enum dwu_part {
	DWU_STRINGS,
	DWU_ENUMS,
	DWU_SIGNATURES,
	DWU_LOCATIONS,
	DWU_VALUES,
	DWU_FUNCTIONS,
	DWU_CALLS,
	DWU_SPANS,
	DWU_EXPORTS,
	DWU_INDEX,
	DWU_NR_PARTS
};

static inline const char *dwu_part_name(enum dwu_part part)
{
	static const char *const names[DWU_NR_PARTS] = {
		".dwu.strings", ".dwu.enums", ".dwu.signatures", ".dwu.locations", ".dwu.values",
		".dwu.functions", ".dwu.calls", ".dwu.spans", ".dwu.exports", ".dwu.index",
	};

	return names[part];
}

static inline bool dwu_part_is_for_args(enum dwu_part part)
{
	return part >= DWU_ENUMS && part <= DWU_VALUES;
}

/* DWU_INDEX is the base address and then these, by @start. Code is addressed from that base. */
struct dwu_index_entry {
	u32 start;
	u32 span;
};

/* DWU_EXPORTS holds these, by name. */
struct dwu_export {
	u32 name;
	u32 entry;
};

/* The most scopes at one address: a function, and those inlined into it. */
#define DWU_MAX_SCOPES		64

/* A row starts with its advance and the number of scopes left, then moves within scopes. */
#define DWU_ROW_SHIFT		2
#define DWU_ROW_MANY_LEFT	3
#define DWU_MOVE_SHIFT		2
#define DWU_MOVE_ENTERS		BIT(0)
#define DWU_MOVE_HAS_FILE	BIT(1)

#define DWU_SITE_SHIFT		3
#define DWU_SITE_TAIL		BIT(2)
#define DWU_SITE_TARGET		GENMASK(1, 0)

enum dwu_target {
	DWU_TARGET_UNKNOWN,
	DWU_TARGET_LOCAL,
	DWU_TARGET_IMPORT,
	DWU_TARGET_COMPUTED,
};

/* What a call passes is keyed by its register, or by one of these. */
#define DWU_KEY_TARGET		DWU_NR_REGS
#define DWU_KEY_FIRST_REMOVED	(DWU_KEY_TARGET + 1)

/* A parameter's type is one byte: its kind, then its size in bytes. */
#define DWU_TYPE_SHIFT		4
#define DWU_TYPE_SIZE		GENMASK(3, 0)

enum dwu_kind {
	DWU_KIND_OTHER,
	DWU_KIND_UNSIGNED,
	DWU_KIND_SIGNED,
	DWU_KIND_BOOL,
	DWU_KIND_POINTER,
	DWU_KIND_FUNCTION,
	DWU_KIND_UNSIGNED_ENUM,
	DWU_KIND_SIGNED_ENUM,
	DWU_NR_KINDS
};

static inline bool dwu_kind_is_enum(enum dwu_kind kind)
{
	return kind == DWU_KIND_UNSIGNED_ENUM || kind == DWU_KIND_SIGNED_ENUM;
}

enum dwu_base {
	DWU_FROM_NONE,
	DWU_FROM_ZERO,
	DWU_FROM_REGISTER,
	DWU_FROM_CFA,
	DWU_FROM_ADDRESS,
	DWU_FROM_ENTRY,
	DWU_NR_BASES
};

enum dwu_operator {
	DWU_OP_NONE,
	DWU_OP_ADD,
	DWU_OP_MUL,
	DWU_OP_AND,
	DWU_OP_OR,
	DWU_OP_XOR,
	DWU_OP_SHR,
	DWU_OP_SAR,
	DWU_OP_EQ,
	DWU_OP_NE,
	DWU_NR_OPERATORS
};

/**
 * struct dwu_formula - the one form that a value takes: op(load(base + offset), operand)
 * @offset: added to the base; for %DWU_FROM_ADDRESS, a link address less the map's base
 * @operand: the right side of @op
 * @key: the register, or for %DWU_FROM_ENTRY the key under which the caller passed the value
 * @base: an &enum dwu_base
 * @load: how many bytes to read from the stack, or 0 for no read
 * @op: an &enum dwu_operator
 */
struct dwu_formula {
	s64 offset;
	s64 operand;
	u32 key;
	u8 base;
	u8 load;
	u8 op;
};

/* A stored formula starts with a byte: the base, and which fields follow. */
#define DWU_FORMULA_BASE	GENMASK(2, 0)
#define DWU_FORMULA_OFFSET	BIT(3)
#define DWU_FORMULA_LOAD	BIT(4)
#define DWU_FORMULA_OP		BIT(5)
#define DWU_FORMULA_LENGTH	BIT(6)

static inline bool dwu_base_has_key(enum dwu_base base)
{
	return base == DWU_FROM_REGISTER || base == DWU_FROM_ENTRY;
}

#endif /* DWU_SOURCE_FORMAT_H */
