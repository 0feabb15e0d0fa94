/* SPDX-License-Identifier: GPL-2.0-only */
/* What the fuzzers share. Each NAME_fuzz.c defines LLVMFuzzerTestOneInput(). */
#ifndef DWU_FUZZ_H
#define DWU_FUZZ_H

#include <assert.h>

#include "dwarf/abi.h"
#include "table/table.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* Let the @nth call of dwu_alloc() from now fail, or with 0 none. Those over 1 MiB always do. */
void dwu_fuzz_fail_allocation(unsigned int nth);

/* Copy bytes to an allocation of their own, for free(), so that ASan guards both its ends. */
void *dwu_fuzz_copy(const void *bytes, size_t size);

/* Check the outcome of compiling a table, and free the table. */
void dwu_fuzz_check_table(int err, struct dwu_table *table, const struct dwu_error *error);

static inline const struct dwu_abi *dwu_fuzz_abi(u8 choice)
{
	return choice & 1 ? &dwu_abi_arm64 : &dwu_abi_x86_64;
}

#endif /* DWU_FUZZ_H */
