/* SPDX-License-Identifier: GPL-2.0-only */
/* Opening a pack: its seal, and its source map. */
#ifndef DWU_SOURCE_PACK_H
#define DWU_SOURCE_PACK_H

#include "elf/elf.h"
#include "source/map.h"

static inline bool dwu_is_pack(const struct dwu_elf *elf)
{
	return dwu_elf_find(elf, DWU_SEAL_SECTION) || dwu_elf_find(elf, dwu_part_name(DWU_INDEX));
}

/* These return 0, or a negative errno with the error of @elf filled in. */
int dwu_pack_verify(struct dwu_elf *elf, struct dwu_seal *seal);
int dwu_source_load(struct dwu_elf *elf, bool with_args, struct dwu_source *source);

void dwu_source_free(struct dwu_source *source);
size_t dwu_source_bytes(const struct dwu_source *source);

#endif /* DWU_SOURCE_PACK_H */
