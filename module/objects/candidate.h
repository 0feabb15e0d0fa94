/* SPDX-License-Identifier: GPL-2.0-only */
/* Tries files for one object, and remembers the failure that is most worth telling. */
#ifndef DWU_CANDIDATE_H
#define DWU_CANDIDATE_H

#include "objects/debug.h"
#include "objects/identity.h"

/* In rising order of what they tell the user. */
enum dwu_miss {
	DWU_MISS_ABSENT,
	DWU_MISS_STRIPPED,
	DWU_MISS_COMPRESSED,
	DWU_MISS_OTHER_BUILD,
	DWU_MISS_UNUSABLE,
	DWU_MISS_NO_MEMORY,
	DWU_MISS_CHANGED,
	DWU_MISS_UNTRUSTED,
};

/* Starts zeroed but for @wanted. @cause is for kfree(). */
struct dwu_candidates {
	const struct dwu_identity *wanted;
	struct dwu_debug *found;
	enum dwu_miss miss;
	char *cause;
};

/* Each does nothing once a file is found. */
void dwu_try_file(struct dwu_candidates *candidates, const struct dwu_file *file, const char *path);
__printf(2, 3) void dwu_try_path(struct dwu_candidates *candidates, const char *format, ...);
void dwu_note_miss(struct dwu_candidates *candidates, enum dwu_miss miss, const char *path,
		   const char *why);

/* Return what was found, or else a description without a table. NULL for want of memory. */
struct dwu_debug *dwu_candidates_finish(struct dwu_candidates *candidates);

#endif /* DWU_CANDIDATE_H */
