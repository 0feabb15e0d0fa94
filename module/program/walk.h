/* SPDX-License-Identifier: GPL-2.0-only */
/* A walk of a thread's user stack. Process context only. */
#ifndef DWU_USER_WALK_H
#define DWU_USER_WALK_H

#include "program/paths.h"
#include "program/program.h"
#include "walk/apply.h"

#define DWU_MAX_USER_FRAMES 1024

/* How a frame's caller was found. */
enum dwu_user_method {
	DWU_USER_BY_CFI,
	/* The frame is a signal's, and its "caller" is what that interrupted. */
	DWU_USER_BY_SIGNAL,
	DWU_USER_BY_CODE,
	DWU_USER_BY_FRAME_POINTER,
	/* From where a call to a bad address left its return address. */
	DWU_USER_BY_LEAF,
	/* It has no CFI, and no caller was found or there is none. */
	DWU_USER_BY_NOTHING,
	DWU_NR_USER_METHODS
};

/* A signal's frame has no @location. */
struct dwu_user_frame {
	u64 pc;
	struct dwu_location location;
	u8 method;
	bool guess;
};

/* It points into the programs that its space has loaded. Guesses come last. */
struct dwu_user_trace {
	enum dwu_stop stop;
	unsigned int nr_frames;
	struct dwu_user_frame frames[DWU_MAX_USER_FRAMES];
};

/* The innermost frame. If @in_syscall, its pc is past the instruction that it stands in. */
struct dwu_user_origin {
	struct dwu_regs regs;
	bool in_syscall;
};

/* Scratch space; too large for the stack. */
struct dwu_user_walker {
	const struct dwu_user_abi *abi;
	struct dwu_space *space;
	struct dwu_step step;
	unsigned int descents;
	struct dwu_rule rule;
	struct dwu_paths paths;
};

void dwu_user_walk(struct dwu_user_trace *trace, struct dwu_user_walker *walker,
		   const struct dwu_user_abi *abi, struct dwu_space *space,
		   const struct dwu_user_origin *origin);

/* As dwu_apply(), for a rule that may have general expressions. */
enum dwu_stop dwu_apply_site(struct dwu_user_walker *walker, const struct dwu_user_site *site);

#endif /* DWU_USER_WALK_H */
