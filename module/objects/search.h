/* SPDX-License-Identifier: GPL-2.0-only */
/* Where debug files and packs are kept. */
#ifndef DWU_SEARCH_H
#define DWU_SEARCH_H

#include "objects/candidate.h"

/* Starts zeroed. Saves reading the list of installed modules once for each of them. */
struct dwu_search {
	struct dwu_bytes modules_dep;
};

/*
 * Look for the description of @wanted. If the calling task is loading it,
 * @loading is set, and @image is its file if that is known. May sleep.
 * Return as dwu_candidates_finish().
 */
struct dwu_debug *dwu_search(struct dwu_search *search, const struct dwu_identity *wanted,
			     bool loading, const struct dwu_file *image);
void dwu_search_end(struct dwu_search *search);

#endif /* DWU_SEARCH_H */
