/* SPDX-License-Identifier: GPL-2.0-only */
/* Writing a pack. */
#ifndef DWU_TOOL_PACK_H
#define DWU_TOOL_PACK_H

#include "tools/dwunwind/map/build.h"

#define DWU_PACKS "/var/lib/dwunwind"

/* Return the path of the pack for @id in @folder, for free(). */
char *dwu_pack_path(const char *folder, const struct dwu_build_id *id);

/*
 * Replace @path, all at once, with the pack of @map. CFI that @map->image lacks is taken
 * from @stripped, if given. Return 0, or a negative errno with the image's error filled in.
 */
int dwu_pack_write(const char *path, const struct dwu_map *map, struct dwu_image *stripped);

/* Whether @path is an intact and complete pack for @id, of the version that we write. */
bool dwu_pack_is_current(const char *path, const struct dwu_build_id *id);

/* Remove what a run that was killed in mid-write has left in @folder. */
void dwu_packs_remove_unfinished(const char *folder);

#endif /* DWU_TOOL_PACK_H */
