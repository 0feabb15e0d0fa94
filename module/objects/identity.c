// SPDX-License-Identifier: GPL-2.0-only
/* Reads build IDs. The kernel exports none, and struct module usually has none. */

#include <linux/uaccess.h>

#include "objects/disk.h"
#include "objects/identity.h"

static void identify_vmlinux(struct dwu_build_id *id)
{
	struct dwu_bytes notes;

	if (dwu_disk_read("/sys/kernel/notes", SZ_1M, &notes))
		return;
	dwu_notes_build_id(dwu_cursor(notes.data, notes.size), id);
	kvfree(notes.data);
}

/* Until its init function runs a module has no sysfs folder, but the note is in its rodata. */
static void identify_module(const struct module *mod, struct dwu_build_id *id)
{
	const u8 *at = dwu_module_rodata(mod), *end = at + dwu_module_rodata_size(mod);
	struct {
		Elf64_Nhdr header;
		char owner[sizeof("GNU")];
	} note;

	/* A checked read would trip over the red zones that KASAN puts between constants. */
	for (; at + sizeof(note) < end && !copy_from_kernel_nofault(&note, at, sizeof(note));
	     at += sizeof(u32)) {
		size_t size = sizeof(note) + ALIGN((size_t)note.header.n_descsz, 4);

		if (note.header.n_namesz == sizeof(note.owner) && size <= end - at &&
		    !memcmp(note.owner, "GNU", sizeof(note.owner)) &&
		    dwu_notes_build_id(dwu_cursor(at, size), id))
			return;
	}
}

void dwu_identify(const struct module *mod, struct dwu_identity *identity)
{
	*identity = (struct dwu_identity){ .is_module = mod };
	strscpy(identity->name, mod ? mod->name : "vmlinux", sizeof(identity->name));
	if (mod)
		identify_module(mod, &identity->id);
	else
		identify_vmlinux(&identity->id);
}
