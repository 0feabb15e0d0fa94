/* SPDX-License-Identifier: GPL-2.0-only */
/* An ELF file on disk, perhaps compressed, as both the module's reader and libdw see it. */
#ifndef DWU_TOOL_IMAGE_H
#define DWU_TOOL_IMAGE_H

#include <elfutils/libdw.h>
#include <sys/stat.h>

#include "elf/elf.h"
#include "tools/dwunwind/util.h"

/* It points into itself, so it must not be moved. @error says why the last call failed. */
struct dwu_image {
	char *path;
	struct dwu_elf elf;
	struct dwu_build_id id;
	struct dwu_error error;
	Elf *handle;
	/* private: */
	int fd;
	struct stat status;
	struct dwu_file file;
	const u8 *bytes;
	DWU_DECLARE_ARRAY(void *, owned);
};

/* Both return 0 or a negative errno. Close after any open. */
int dwu_image_open(struct dwu_image *image, const char *path);
/* Inflate and relocate the debug sections, so that libdw can be started on @handle. */
int dwu_image_load_dwarf(struct dwu_image *image);
void dwu_image_close(struct dwu_image *image);

/* Return 0, or a negative errno if the file has been written since it was opened. */
int dwu_image_check_unchanged(struct dwu_image *image);

bool dwu_image_has_dwarf(const struct dwu_image *image);

static inline bool dwu_image_is_world_writable(const struct dwu_image *image)
{
	return image->status.st_mode & 0002;
}

/* Return the build ID in hex, for free(). */
char *dwu_build_id_text(const struct dwu_build_id *id);

#endif /* DWU_TOOL_IMAGE_H */
