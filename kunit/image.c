// SPDX-License-Identifier: GPL-2.0-only
/* The file is the header, room for all section headers, the names, and then the contents. */

#include "image.h"

#define NAMES_OFFSET	(sizeof(Elf64_Ehdr) + DWU_IMAGE_SECTIONS * sizeof(Elf64_Shdr))
#define NAMES_SIZE	256

struct dwu_image *dwu_image(struct kunit *test, const struct dwu_abi *abi, u16 type)
{
	struct dwu_image *image = kunit_kzalloc(test, sizeof(*image), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, image);
	image->abi = abi;
	image->header = (Elf64_Ehdr){
		.e_ident = { 0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
		.e_type = type,
		.e_machine = abi->machine,
		.e_shoff = sizeof(Elf64_Ehdr),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = 2,
		.e_shstrndx = 1,
	};
	image->sections[1].sh_type = SHT_STRTAB;
	image->sections[1].sh_offset = NAMES_OFFSET;
	image->sections[1].sh_size = NAMES_SIZE;
	image->names = dwu_writer(test);
	image->names->size = 1;
	image->contents = dwu_writer(test);
	image->contents->size = NAMES_OFFSET + NAMES_SIZE;
	image->file = dwu_memory_file(image->contents->bytes, image->contents->size);
	return image;
}

Elf64_Shdr *dwu_image_add(struct dwu_image *image, const char *name, u32 type, const void *bytes,
			  size_t size)
{
	Elf64_Shdr *section = &image->sections[image->header.e_shnum++];

	KUNIT_ASSERT_TRUE(image->names->test, image->header.e_shnum <= DWU_IMAGE_SECTIONS);
	section->sh_name = image->names->size;
	section->sh_type = type;
	section->sh_offset = image->contents->size;
	section->sh_size = size;
	dwu_put(image->names, name, strlen(name) + 1);
	if (type != SHT_NOBITS)
		dwu_put(image->contents, bytes, size);
	image->file.file.size = image->contents->size;
	return section;
}

int dwu_image_open(struct dwu_image *image)
{
	u8 *bytes = image->contents->bytes;

	memcpy(bytes, &image->header, sizeof(image->header));
	memcpy(bytes + sizeof(image->header), image->sections, sizeof(image->sections));
	memcpy(bytes + NAMES_OFFSET, image->names->bytes, NAMES_SIZE);
	dwu_elf_close(&image->elf);
	return dwu_elf_open(&image->elf, &image->file.file, image->abi, &image->error);
}
