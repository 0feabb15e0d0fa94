// SPDX-License-Identifier: GPL-2.0-only
/* A file with debug info, as `dwunwind prepare` reads it. The module must accept the result. */

#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "source/map.h"
#include "tools/dwunwind/map/build.h"

static void check(const struct dwu_map *map)
{
	struct dwu_source source = { .has_args = true };
	struct dwu_error error;
	enum dwu_part part;

	for (part = 0; part < DWU_NR_PARTS; part++) {
		size_t size = map->parts[part].bytes.count;
		u8 *bytes = malloc(size + 1);

		if (size)
			memcpy(bytes, map->parts[part].bytes.at, size);
		source.part[part].bytes = bytes;
		source.part[part].size = size;
		bytes[size] = 0;
	}
	assert(!dwu_source_check(&source, &error));
	for (part = 0; part < DWU_NR_PARTS; part++)
		free((void *)source.part[part].bytes);
}

static int distil(struct dwu_image *image)
{
	struct dwu_symbol_index symbols;
	struct dwu_map map = { .image = image, .symbols = &symbols };
	int err;

	dwu_symbol_index_init(&symbols, &image->elf);
	err = dwu_map_build(&map);
	if (!err)
		check(&map);
	dwu_map_free(&map);
	dwu_symbol_index_free(&symbols);
	return err;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	int fd = memfd_create("input", 0);
	char *path = dwu_format("/proc/self/fd/%d", fd);
	struct dwu_image image;

	elf_version(EV_CURRENT);
	assert(write(fd, data, size) == size);
	if (dwu_image_open(&image, path) || dwu_elf_load_symbols(&image.elf) ||
	    dwu_image_load_dwarf(&image) || distil(&image))
		assert(image.error.text[0]);
	dwu_image_close(&image);
	free(path);
	close(fd);
	return 0;
}
