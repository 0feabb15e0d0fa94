/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds a small ELF file in memory. */
#ifndef DWU_IMAGE_H
#define DWU_IMAGE_H

#include "memory_file.h"
#include "writer.h"

#define DWU_IMAGE_SECTIONS 12

/* Change @header, @sections and @file at will before opening it. */
struct dwu_image {
	Elf64_Ehdr header;
	Elf64_Shdr sections[DWU_IMAGE_SECTIONS];
	struct dwu_memory_file file;
	const struct dwu_abi *abi;
	struct dwu_writer *contents;
	struct dwu_writer *names;
	struct dwu_elf elf;
	struct dwu_error error;
};

struct dwu_image *dwu_image(struct kunit *test, const struct dwu_abi *abi, u16 type);

Elf64_Shdr *dwu_image_add(struct dwu_image *image, const char *name, u32 type, const void *bytes,
			  size_t size);

/* Open @image->elf, closing it first. dwu_elf_close() it at the end. */
int dwu_image_open(struct dwu_image *image);

#endif /* DWU_IMAGE_H */
