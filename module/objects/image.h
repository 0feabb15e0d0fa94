/* SPDX-License-Identifier: GPL-2.0-only */
/* The ELF image of a module that is being loaded, with its debug sections. */
#ifndef DWU_IMAGE_H
#define DWU_IMAGE_H

#include "elf/elf.h"

struct module;

struct dwu_image {
	struct dwu_file file;
	const Elf64_Ehdr *header;
};

/* Images are only had if ftrace allows; it is no error if it does not. */
void dwu_images_init(void);
void dwu_images_exit(void);

/* In the COMING notifier of @mod, fill in @image, which lasts until the notifier returns. */
bool dwu_image_get(const struct module *mod, struct dwu_image *image);

#endif /* DWU_IMAGE_H */
