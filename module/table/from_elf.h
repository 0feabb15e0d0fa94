/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DWU_FROM_ELF_H
#define DWU_FROM_ELF_H

#include "elf/elf.h"
#include "table/table.h"

/* Compile all the CFI of @elf. Return 0, or an errno with its error filled in: -ENODATA if none. */
int dwu_table_from_elf(struct dwu_elf *elf, struct dwu_table **table);

#endif /* DWU_FROM_ELF_H */
