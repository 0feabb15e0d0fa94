/* SPDX-License-Identifier: GPL-2.0-only */
/* Finding the file that holds the DWARF of one build. */
#ifndef DWU_TOOL_SEARCH_H
#define DWU_TOOL_SEARCH_H

#include "tools/dwunwind/image.h"
#include "tools/dwunwind/system.h"

/**
 * struct dwu_hunt - one search
 * @system: in: where to look
 * @name: in: the module's, or %DWU_VMLINUX
 * @id: in: the build; if empty, the first file with DWARF is taken
 * @debug: out: the file with the DWARF, if its path is set
 * @stripped: a file of that build without DWARF, if its path is set; may be given
 * @miss: out: the most telling reason why a file was not taken, or NULL
 */
struct dwu_hunt {
	const struct dwu_system *system;
	const char *name;
	struct dwu_build_id id;
	struct dwu_image debug;
	struct dwu_image stripped;
	char *miss;
};

/* Look in every usual place, and last ask debuginfod if $DEBUGINFOD_URLS is set. */
bool dwu_hunt_debug_file(struct dwu_hunt *hunt);

/* Whether @image needs a file that dwz made. If so, search for it with the zeroed @hunt. */
bool dwu_hunt_shared_file(struct dwu_hunt *hunt, const struct dwu_system *system,
			  struct dwu_image *image);

/* Return why nothing was found and what to do about it, for free(). */
char *dwu_hunt_explain(const struct dwu_hunt *hunt);
void dwu_hunt_end(struct dwu_hunt *hunt);

#endif /* DWU_TOOL_SEARCH_H */
