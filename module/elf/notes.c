// SPDX-License-Identifier: GPL-2.0-only
/* Finds the GNU build ID among ELF notes. */

#include "elf/elf.h"

#define NOTE_BUILD_ID	3
#define MAX_NOTE_BYTES	65536

bool dwu_notes_build_id(struct dwu_cursor notes, struct dwu_build_id *id)
{
	while (dwu_left(&notes)) {
		u64 owner_size = dwu_u32(&notes);
		u64 size = dwu_u32(&notes);
		u32 type = dwu_u32(&notes);
		const u8 *owner = dwu_take(&notes, ALIGN(owner_size, 4));
		const u8 *bytes = dwu_take(&notes, ALIGN(size, 4));

		/* Xen has a note of the same type. */
		if (notes.failed || type != NOTE_BUILD_ID || owner_size != sizeof("GNU") ||
		    memcmp(owner, "GNU", sizeof("GNU")) || !size || size > sizeof(id->bytes))
			continue;
		id->size = size;
		memcpy(id->bytes, bytes, size);
		return true;
	}
	return false;
}

int dwu_elf_build_id(struct dwu_elf *elf, struct dwu_build_id *id)
{
	const Elf64_Shdr *section;
	struct dwu_bytes notes;

	for (section = elf->sections; section < elf->sections + elf->nr_sections; section++) {
		bool found;
		int err;

		if (section->sh_type != SHT_NOTE || section->sh_size > MAX_NOTE_BYTES)
			continue;
		err = dwu_elf_read(elf, section, &notes);
		if (err)
			return err;
		found = dwu_notes_build_id(dwu_cursor(notes.data, notes.size), id);
		kvfree(notes.data);
		if (found)
			return 0;
	}
	return dwu_fail(elf->error, -ENODATA, "it has no build ID");
}
