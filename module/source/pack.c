// SPDX-License-Identifier: GPL-2.0-only
/* Verifies a pack, and reads into memory as much of its source map as is wanted. */

#include "source/pack.h"

#define BUFFER_BYTES 65536

static int checksum(const struct dwu_file *file, u64 size, u32 *crc)
{
	u8 *buffer = dwu_alloc(BUFFER_BYTES, 1);
	int err = buffer ? 0 : -ENOMEM;
	u64 offset;

	*crc = ~0;
	for (offset = 0; offset < size && !err; offset += BUFFER_BYTES) {
		size_t length = min_t(u64, size - offset, BUFFER_BYTES);

		err = file->read(file, offset, buffer, length);
		*crc = crc32_le(*crc, buffer, length);
		cond_resched();
	}
	*crc = ~*crc;
	kvfree(buffer);
	return err;
}

int dwu_pack_verify(struct dwu_elf *elf, struct dwu_seal *seal)
{
	const struct dwu_file *file = elf->file;
	u32 crc;
	int err;

	if (file->read(file, file->size - sizeof(*seal), seal, sizeof(*seal)) ||
	    memcmp(seal->magic, DWU_PACK_MAGIC, sizeof(seal->magic)))
		return dwu_fail(elf->error, -EBADMSG, "the pack is cut short or damaged: no seal");
	if (seal->version != DWU_PACK_VERSION)
		return dwu_fail(elf->error, -EBADMSG,
				"the pack has format version %u, and this release reads version %u",
				seal->version, DWU_PACK_VERSION);
	err = checksum(file, file->size - sizeof(seal->crc), &crc);
	if (err)
		return dwu_fail(elf->error, err, "the pack cannot be read (error %d)", err);
	if (crc != seal->crc)
		return dwu_fail(elf->error, -EBADMSG, "the pack is damaged: its checksum is wrong");
	return 0;
}

int dwu_source_load(struct dwu_elf *elf, bool with_args, struct dwu_source *source)
{
	enum dwu_part part;
	int err = 0;

	*source = (struct dwu_source){ .has_args = with_args };
	for (part = 0; part < DWU_NR_PARTS && !err; part++) {
		const Elf64_Shdr *section = dwu_elf_find(elf, dwu_part_name(part));
		struct dwu_bytes bytes = {};

		if (section && (with_args || !dwu_part_is_for_args(part)))
			err = dwu_elf_read(elf, section, &bytes);
		source->part[part].bytes = bytes.data;
		source->part[part].size = bytes.size;
	}
	err = err ?: dwu_source_check(source, elf->error);
	if (err)
		dwu_source_free(source);
	return err;
}

void dwu_source_free(struct dwu_source *source)
{
	enum dwu_part part;

	for (part = 0; part < DWU_NR_PARTS; part++)
		kvfree(source->part[part].bytes);
	*source = (struct dwu_source){};
}

size_t dwu_source_bytes(const struct dwu_source *source)
{
	enum dwu_part part;
	size_t bytes = 0;

	for (part = 0; part < DWU_NR_PARTS; part++)
		bytes += source->part[part].size;
	return bytes;
}
