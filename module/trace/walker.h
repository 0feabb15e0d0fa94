/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Steps through a kernel stack: by CFI where there is some, and by the
 * architecture's knowledge elsewhere. Usable in any context, with preemption off.
 */
#ifndef DWU_WALKER_H
#define DWU_WALKER_H

#include <linux/kallsyms.h>

#include "native.h"
#include "walk/walk.h"

/* How a frame's caller was found. */
enum dwu_method {
	DWU_BY_CFI,
	DWU_BY_ORC,
	DWU_BY_FRAME_POINTER,
	/* From where the call left the return address: a leaf without CFI, or a wild call. */
	DWU_BY_LEAF,
	DWU_BY_SCAN,
	DWU_NR_METHODS
};

/* What lies between a frame and the one before it. */
enum dwu_boundary {
	DWU_NO_BOUNDARY,
	DWU_EXCEPTION,
	/* Where the architecture tells it from other exceptions. */
	DWU_INTERRUPT,
	/* An exception that has so far saved only the hardware's part of struct pt_regs. */
	DWU_PARTIAL_EXCEPTION,
};

/**
 * struct dwu_frame - a frame, less its registers
 * @pc: where it stands
 * @entry_regs: at a boundary, the address of the struct pt_regs that it was saved in
 * @boundary: an enum dwu_boundary
 * @method: an enum dwu_method
 * @stack: the stack that @pc was read from
 * @interrupted: as in struct dwu_regs
 * @guess: it may be wrong
 */
struct dwu_frame {
	u64 pc;
	u64 entry_regs;
	u8 boundary;
	u8 method;
	u8 stack;
	bool interrupted;
	bool guess;
};

/**
 * struct dwu_walker - a walk of one task's kernel stacks; too large for the stack
 * @walk: the registers of the current frame and of its caller, and the stacks
 * @task: whose they are
 * @traced: a tracer may have rewritten its return addresses
 * @frame: the current frame
 * @rule: its CFI, or NULL
 * @range: the code that was last looked up, or NULL
 * @earlier_range: the one before it; at first, the bulk of vmlinux
 * @method: how the last step was made
 * @boundary: the enum dwu_boundary that the step under way crosses
 * @entry_regs: where the registers of that boundary are
 * @user_regs: once complete, where the task's user registers are saved, or 0
 * @user_regs_are_partial: as with DWU_PARTIAL_EXCEPTION
 * @arch: the architecture's scratch space
 * @symbol: scratch space for dwu_symbol_at()
 */
struct dwu_walker {
	struct dwu_walk walk;
	struct task_struct *task;
	bool traced;
	struct dwu_frame frame;
	const struct dwu_rule *rule;
	const struct dwu_range *range;
	const struct dwu_range *earlier_range;
	enum dwu_method method;
	enum dwu_boundary boundary;
	u64 entry_regs;
	u64 user_regs;
	bool user_regs_are_partial;
	struct dwu_arch_scratch arch;
	char symbol[KSYM_SYMBOL_LEN];
};

/* Start at the frame @walker->walk.step.regs, which the caller has filled in. */
void dwu_walker_start(struct dwu_walker *walker, struct task_struct *task);

/* Move to the caller. Anything but DWU_GO_ON leaves the walker where it was. */
enum dwu_stop dwu_walker_next(struct dwu_walker *walker);

/* Move to the next word on the stack that looks like a return address, if there is one. */
bool dwu_walker_scan(struct dwu_walker *walker);

/* For the architecture: make the caller the frame that is saved in the struct pt_regs there. */
enum dwu_stop dwu_walker_cross(struct dwu_walker *walker, u64 entry_regs,
			       enum dwu_boundary boundary);

/* Put the name of the symbol at @address into @walker->symbol, and return its start; or 0. */
u64 dwu_symbol_at(struct dwu_walker *walker, u64 address);

#endif /* DWU_WALKER_H */
