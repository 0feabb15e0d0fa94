/* SPDX-License-Identifier: GPL-2.0-only */
/* Derives the rule for code without CFI, by following that code to a return. */
#ifndef DWU_PATHS_H
#define DWU_PATHS_H

#include "program/space.h"

#define DWU_MAX_PATH_STORES	24
#define DWU_MAX_FORKS		64
#define DWU_MAX_INSTRUCTIONS	4096

struct dwu_store {
	struct dwu_place address;
	struct dwu_place value;
};

/**
 * struct dwu_code_path - how far one way through the code has come
 * @pc: its next instruction
 * @regs: each register, in terms of the frame that the search started from
 * @call_sp: the highest stack pointer at which a call was made, if any was
 * @shrinking: the stack pointer has last moved up
 * @nr_stores: the length of @stores
 * @stores: the registers that it has saved on the way
 */
struct dwu_code_path {
	u64 pc;
	struct dwu_place regs[DWU_NR_REGS];
	struct dwu_place call_sp;
	bool shrinking;
	unsigned int nr_stores;
	struct dwu_store stores[DWU_MAX_PATH_STORES];
};

/* A depth-first search; too large for the stack. Only @rule is public. */
struct dwu_paths {
	struct dwu_rule rule;
	const struct dwu_user_abi *abi;
	struct dwu_space *space;
	unsigned int nr_instructions;
	unsigned int first_fork;
	unsigned int nr_forks;
	struct dwu_code_path path;
	struct dwu_code_path forks[DWU_MAX_FORKS];
	u32 visited[2 * DWU_MAX_INSTRUCTIONS];
};

void dwu_paths_start(struct dwu_paths *paths, const struct dwu_user_abi *abi,
		     struct dwu_space *space, const struct dwu_regs *frame);

/*
 * Find another way to a return, and set @paths->rule from it. A way may lead through
 * a call that never returns, so the return address that the rule gives must be checked.
 */
bool dwu_paths_next(struct dwu_paths *paths);

#endif /* DWU_PATHS_H */
