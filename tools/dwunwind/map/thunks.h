/* SPDX-License-Identifier: GPL-2.0-only */
/* With retpolines, clang leaves indirect tail calls out of lists that it calls complete. */
#ifndef DWU_THUNKS_H
#define DWU_THUNKS_H

#include "tools/dwunwind/image.h"

/* @addresses rise. @anywhere: the file uses the thunk, but its code is not at hand. */
struct dwu_thunk_jumps {
	DWU_DECLARE_ARRAY(u64, addresses);
	bool anywhere;
};

/* Fill in the zeroed @jumps, whose addresses are for free(). The symbols must be loaded. */
void dwu_thunk_jumps_find(struct dwu_thunk_jumps *jumps, struct dwu_image *image);

bool dwu_may_jump_to_thunk(const struct dwu_thunk_jumps *jumps, Dwarf_Die *function);

#endif /* DWU_THUNKS_H */
