/* SPDX-License-Identifier: GPL-2.0-only */
/* Call sites, and the path of tail calls that leads from one to the function on the stack. */
#ifndef DWU_SOURCE_CALLS_H
#define DWU_SOURCE_CALLS_H

#include "source/map.h"

#define DWU_MAX_TAIL_CALLS 8

/* A link address and the map that it belongs to. */
struct dwu_code {
	const struct dwu_source *source;
	u64 address;
};

/**
 * struct dwu_site - a position among one function's call sites; tail calls come first
 * @at: an address within the call instruction
 * @rest: the sites that follow
 * @entry: the link address at which the function is entered
 * @target: by @kind, a link address or the record of a name
 * @count: how many sites the function has
 * @seen: how many have been read, this one included
 * @values: the first of the function's blocks in %DWU_VALUES, one for each site
 * @kind: how the target is known
 * @tail: the call is a jump
 */
struct dwu_site {
	struct dwu_code at;
	struct dwu_cursor rest;
	u64 entry;
	u64 target;
	u32 count;
	u32 seen;
	u32 values;
	enum dwu_target kind;
	bool tail;
};

/**
 * struct dwu_path - how a caller came to be directly above a function
 * @site: the caller's own call, then each tail call in the order that they ran
 * @length: how many of @site are certain; 0 if the way is unknown or not unique
 * @may_repeat: the function might since have been entered again, through its own tail calls
 */
struct dwu_path {
	struct dwu_site site[1 + DWU_MAX_TAIL_CALLS];
	u32 length;
	bool may_repeat;
};

struct dwu_path_search {
	const struct dwu_source *kernel;
	struct dwu_code goal;
	struct dwu_site trail[DWU_MAX_TAIL_CALLS];
};

void dwu_sites_open(struct dwu_site *site, const struct dwu_source *source, u32 record);
bool dwu_sites_next(struct dwu_site *site);
bool dwu_sites_of(struct dwu_site *site, struct dwu_code within);
bool dwu_site_find(struct dwu_site *site, struct dwu_code at);

bool dwu_path_aim(struct dwu_path_search *search, const struct dwu_source *kernel,
		  struct dwu_code within);
bool dwu_site_target(const struct dwu_path_search *search, const struct dwu_site *site,
		     struct dwu_code *target);
void dwu_path_find(struct dwu_path_search *search, struct dwu_code target, struct dwu_path *path);

#endif /* DWU_SOURCE_CALLS_H */
