/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of the map builder share while one thread converts a compilation unit. */
#ifndef DWU_UNIT_H
#define DWU_UNIT_H

#include <dwarf.h>

#include "tools/dwunwind/map/build.h"
#include "tools/dwunwind/map/thunks.h"

/* The folders that paths are given relative to. Each ends in a slash, or is NULL. */
struct dwu_roots {
	char *source;
	char *build;
	char *module;
};

/* Common to all threads. Code is addressed from @base. */
struct dwu_builder {
	struct dwu_map *map;
	struct dwu_records records;
	struct dwu_roots roots;
	struct dwu_record *no_file;
	struct dwu_cursor loclists;
	struct dwu_thunk_jumps thunk_jumps;
	u64 base;
};

struct dwu_extent {
	u64 low;
	u64 high;
};

struct dwu_line {
	u64 address;
	struct dwu_record *file;
	u32 line;
};

/* @size is 0 for what is no scalar. */
struct dwu_type {
	struct dwu_record *enumerators;
	enum dwu_kind kind;
	u32 size;
};

/* @die identifies the parameter's declaration, which every instance refers to. */
struct dwu_declared {
	const void *die;
	u32 size;
};

/* A function as declared. Its parameters are in the unit's @declared. */
struct dwu_prototype {
	struct dwu_record *record;
	struct dwu_record *file;
	u32 line;
	u32 first_parameter;
	u32 nr_parameters;
};

/* @formula holds throughout @extent. */
struct dwu_piece {
	struct dwu_extent extent;
	struct dwu_formula formula;
};

/* One parameter of one instance: some of the unit's @pieces. */
struct dwu_variable {
	u32 first_piece;
	u32 nr_pieces;
};

/* A function's own code, or one inlined into it. It has a variable for each parameter. */
struct dwu_instance {
	struct dwu_prototype prototype;
	struct dwu_line call;
	u32 parent;
	u32 depth;
	u32 first_variable;
};

struct dwu_instance_extent {
	struct dwu_extent extent;
	u32 instance;
};

/* @target and @import are as @kind says. The values are bytes of the unit's @passed. */
struct dwu_call {
	u64 address;
	u64 target;
	struct dwu_record *import;
	enum dwu_target kind;
	bool tail;
	u32 first_value;
	u32 values_size;
};

struct dwu_built_span {
	struct dwu_extent extent;
	struct dwu_record *record;
};

/* A stretch of a span throughout which an instance is active. */
struct dwu_visit {
	struct dwu_extent extent;
	u32 instance;
};

#define DWU_MAX_STEPS 16

/* An expression. The number of an entry value is the one operation inside it, or 0. */
struct dwu_steps {
	size_t count;
	Dwarf_Op at[DWU_MAX_STEPS];
};

/* A position in a location list: in @entries if @direct, else libdw's @next. */
struct dwu_list {
	Dwarf_Attribute *attribute;
	struct dwu_cursor entries;
	Dwarf_Addr base;
	ptrdiff_t next;
	bool direct;
};

struct dwu_memo_slot {
	const void *die;
	union {
		struct dwu_prototype prototype;
		struct dwu_type type;
	};
};

/* Results by DIE. Its slots are the unit's, and move as it grows. */
struct dwu_memo {
	struct dwu_memo_slot *slots;
	size_t size;
	size_t used;
};

struct dwu_unit {
	struct dwu_builder *builder;
	/* Results, which add up over the units of a batch. */
	DWU_DECLARE_ARRAY(struct dwu_built_span, spans);
	char *gap;
	/* Of the current unit. */
	Dwarf_Die die;
	int clang_version;
	struct dwu_cursor lists;
	Dwarf_Addr list_base;
	Dwarf_Files *file_table;
	DWU_DECLARE_ARRAY(struct dwu_record *, files);
	DWU_DECLARE_ARRAY(struct dwu_line, lines);
	DWU_DECLARE_ARRAY(struct dwu_declared, declared);
	/* Apart, since damage can make one DIE serve as both. */
	struct dwu_memo prototypes;
	struct dwu_memo types;
	/* Of the current function. Instance 0 is its own code. */
	struct dwu_formula frame_base;
	DWU_DECLARE_ARRAY(struct dwu_instance, instances);
	DWU_DECLARE_ARRAY(struct dwu_instance_extent, extents);
	DWU_DECLARE_ARRAY(struct dwu_variable, variables);
	DWU_DECLARE_ARRAY(struct dwu_piece, pieces);
	DWU_DECLARE_ARRAY(struct dwu_call, calls);
	struct dwu_draft passed;
	/* Of the current span. */
	DWU_DECLARE_ARRAY(u32, owners);
	DWU_DECLARE_ARRAY(struct dwu_visit, visits);
	/* Empty between uses. */
	struct dwu_draft draft;
	struct dwu_draft inner;
};

/* paths.c */
void dwu_roots_find(struct dwu_roots *roots, Dwarf *dwarf);
void dwu_roots_free(struct dwu_roots *roots);
struct dwu_record *dwu_unit_file(struct dwu_unit *unit, u64 index);

/* prototype.c */
u64 dwu_number(Dwarf_Die *die, unsigned int name);
bool dwu_follow(Dwarf_Die *die, unsigned int name, Dwarf_Die *target);
Dwarf_Die dwu_origin(Dwarf_Die *die);
struct dwu_prototype dwu_prototype_of(struct dwu_unit *unit, Dwarf_Die *die);
struct dwu_prototype dwu_bare_prototype(struct dwu_unit *unit, const char *name);

/* decode.c */
void dwu_decode_expression(Dwarf_Attribute *attribute, struct dwu_steps *steps);
void dwu_list_open(struct dwu_list *list, struct dwu_unit *unit, Dwarf_Attribute *attribute);
bool dwu_list_next(struct dwu_list *list, struct dwu_extent *extent, struct dwu_steps *steps);

/* expression.c */
struct dwu_formula dwu_compile_value(struct dwu_unit *unit, Dwarf_Attribute *attribute);
struct dwu_formula dwu_compile_location(struct dwu_unit *unit, const struct dwu_steps *steps,
					u32 size);
int dwu_register_of(const Dwarf_Op *ops, size_t count);

/* locations.c */
void dwu_put_formula(struct dwu_draft *draft, const struct dwu_formula *formula, u64 length);
void dwu_read_parameter(struct dwu_unit *unit, u32 instance, Dwarf_Die *die);
struct dwu_record *dwu_locations_record(struct dwu_unit *unit);

/* sites.c */
u64 dwu_entry_address(const struct dwu_unit *unit, u64 first_address);
bool dwu_first_address(Dwarf_Die *function, u64 *address);
void dwu_read_call(struct dwu_unit *unit, Dwarf_Die *die);
struct dwu_record *dwu_calls_record(struct dwu_unit *unit, u64 entry, bool all_tail_calls);

/* rows.c */
void dwu_add_span(struct dwu_unit *unit, struct dwu_extent extent, u64 described_from,
		  struct dwu_record *calls);

/* unit.c */
const Elf64_Shdr *dwu_section_at(const struct dwu_unit *unit, u64 address);
void dwu_note_gap(struct dwu_unit *unit, const char *what, const char *why);
void dwu_convert_unit(struct dwu_unit *unit, Dwarf_Die *die);
void dwu_unit_free_scratch(struct dwu_unit *unit);

#endif /* DWU_UNIT_H */
