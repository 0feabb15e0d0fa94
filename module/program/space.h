/* SPDX-License-Identifier: GPL-2.0-only */
/* The address space that a user walk looks at. Nothing in it is trusted. */
#ifndef DWU_SPACE_H
#define DWU_SPACE_H

#include "program/abi.h"
#include "walk/stop.h"

/*
 * The work that one trace may do, in units of looking at one symbol: a few
 * nanoseconds. What each thing costs is stated where it is done.
 */
#define DWU_WORK_BUDGET BIT(28)

/* Return whether @budget covers @cost. Once it has not, it never does again. */
static inline bool dwu_spend(s64 *budget, u32 cost)
{
	*budget -= cost;
	return *budget >= 0;
}

/* The bytes around an address, which is that of @bytes[DWU_CODE_REACH]; 0 where none is mapped. */
struct dwu_window {
	u8 bytes[2 * DWU_CODE_REACH];
};

static inline const u8 *dwu_window_middle(const struct dwu_window *code)
{
	return code->bytes + DWU_CODE_REACH;
}

/* Where an address lies. Outside any file @site is NULL, and @bias 0. */
struct dwu_location {
	const struct dwu_user_site *site;
	/* The link address is that much lower. */
	u64 bias;
	/* Fit for printing. @path may be NULL. */
	const char *name;
	const char *path;
};

/**
 * struct dwu_space - the source of a user walk
 * @read_stack: fetch eight bytes
 * @read_code: fetch code; return false if there is none around @address
 * @locate: fill in @location; return DWU_STOP_NOT_CODE if @address is not executable
 * @address_mask: the bits of a pointer that are neither a signature nor a tag
 * @stack_top: the stack pointer with which the program started
 * @budget: the work that is left
 * @trouble: if set, why memory that exists could not be read
 * @stale: stack has been read that may have changed since the registers were saved
 */
struct dwu_space {
	bool (*read_stack)(struct dwu_space *space, u64 address, u64 *value);
	bool (*read_code)(struct dwu_space *space, u64 address, struct dwu_window *code);
	enum dwu_stop (*locate)(struct dwu_space *space, u64 address,
				struct dwu_location *location);
	u64 address_mask;
	u64 stack_top;
	s64 budget;
	enum dwu_stop trouble;
	bool stale;
};

#endif /* DWU_SPACE_H */
