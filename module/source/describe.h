/* SPDX-License-Identifier: GPL-2.0-only */
/* A walked stack in source terms: each frame's inline frames, tail calls and arguments. */
#ifndef DWU_SOURCE_DESCRIBE_H
#define DWU_SOURCE_DESCRIBE_H

#include "source/calls.h"
#include "source/spot.h"

/* How many calls back an argument is traced. */
#define DWU_MAX_ENTRY_HOPS 16

/**
 * struct dwu_stack_view - what the describer may ask about a finished walk
 * @regs: the registers of frame @index, the innermost being 0; NULL past the
 *	end or for a guessed frame. They need last only until the next call.
 * @cfa: that frame's canonical frame address, if it is known
 * @to_link: the map and link address of a runtime address of code
 * @to_runtime: the reverse, for code or data
 * @kernel: the map of vmlinux, or NULL
 * @memory: reads the walked stacks and nothing else
 */
struct dwu_stack_view {
	const struct dwu_regs *(*regs)(const struct dwu_stack_view *view, u32 index);
	bool (*cfa)(const struct dwu_stack_view *view, u32 index, u64 *cfa);
	bool (*to_link)(const struct dwu_stack_view *view, u64 address, struct dwu_code *link);
	bool (*to_runtime)(const struct dwu_stack_view *view, struct dwu_code link, u64 *address);
	const struct dwu_source *kernel;
	const struct dwu_memory *memory;
};

enum dwu_activation_kind {
	DWU_ACTIVATION_REAL,
	DWU_ACTIVATION_INLINE,
	DWU_ACTIVATION_TAIL_CALL,
};

/* One line of gdb's `bt`. Where the compiler gave none, @file is empty or @line is 0. */
struct dwu_activation {
	const char *function;
	const char *file;
	u32 line;
	enum dwu_activation_kind kind;
};

/* @value is widened from the parameter's type. @enumerator is its name, or NULL. */
struct dwu_argument {
	struct dwu_parameter parameter;
	const char *enumerator;
	u64 value;
	bool known;
};

/* A function that ran: that of @frame, or if @tail is set, the one that made that tail call. */
struct dwu_position {
	u32 frame;
	u32 tail;
};

/* All working space, about 3 KB. Its members are private. */
struct dwu_describer {
	const struct dwu_stack_view *view;
	struct dwu_position position;
	struct dwu_spot spot;
	u32 scopes_left;
	u32 parameters_left;
	struct dwu_cursor parameters;
	struct dwu_cursor locations;
	u32 path_frame;
	struct dwu_path path;
	struct dwu_path_search search;
	struct dwu_formula pending[1 + DWU_MAX_ENTRY_HOPS];
};

/**
 * dwu_describe_frame() - start on one frame of a walk
 * @describer: working space
 * @view: the walk
 * @index: the frame
 *
 * dwu_next_activation() then gives the frame's inline frames, its own function,
 * and the frames that tail calls hid between it and its caller. After each,
 * dwu_next_argument() gives that one's arguments, if its map has them.
 *
 * Context: Any. Nothing is allocated, and all work is bounded.
 */
void dwu_describe_frame(struct dwu_describer *describer, const struct dwu_stack_view *view,
			u32 index);
bool dwu_next_activation(struct dwu_describer *describer, struct dwu_activation *activation);
bool dwu_next_argument(struct dwu_describer *describer, struct dwu_argument *argument);

#endif /* DWU_SOURCE_DESCRIBE_H */
