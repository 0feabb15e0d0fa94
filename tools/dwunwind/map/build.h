/* SPDX-License-Identifier: GPL-2.0-only */
/* Distils a file's DWARF into a source map. */
#ifndef DWU_BUILD_H
#define DWU_BUILD_H

#include "tools/dwunwind/image.h"
#include "tools/dwunwind/map/records.h"
#include "tools/dwunwind/symbols.h"

/**
 * struct dwu_map - a source map in the making
 * @image: in: the file with the DWARF
 * @shared: in: the file of what dwz moved out of it, or NULL
 * @symbols: in: those of @image
 * @show_progress: in: count up on the terminal
 * @parts: out: the sections
 * @gap: out: if not NULL, what could not be read
 */
struct dwu_map {
	struct dwu_image *image;
	struct dwu_image *shared;
	const struct dwu_symbol_index *symbols;
	bool show_progress;
	struct dwu_draft parts[DWU_NR_PARTS];
	char *gap;
};

/* Return 0, or a negative errno with the error of @map->image filled in. Free in either case. */
int dwu_map_build(struct dwu_map *map);
void dwu_map_free(struct dwu_map *map);

#endif /* DWU_BUILD_H */
