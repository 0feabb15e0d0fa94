// SPDX-License-Identifier: GPL-2.0-only
/*
 * A tail call leaves no frame. But when a caller called A and the frame below
 * is B's, and just one chain of tail calls leads from A to B, that chain ran.
 */

#include "source/calls.h"

/* Tail calls tried in one search. Past this the path counts as unknown. */
#define SEARCH_BUDGET 256

void dwu_sites_open(struct dwu_site *site, const struct dwu_source *source, u32 record)
{
	site->rest = dwu_source_at(source, DWU_CALLS, record);
	site->entry = dwu_source_base(source) + dwu_uleb(&site->rest);
	site->values = dwu_uleb(&site->rest);
	site->count = dwu_uleb(&site->rest);
	site->seen = 0;
	site->at = (struct dwu_code){ source, site->entry };
}

bool dwu_sites_next(struct dwu_site *site)
{
	s64 head;

	if (site->seen == site->count)
		return false;
	site->seen++;
	head = dwu_sleb(&site->rest);
	site->at.address += head >> DWU_SITE_SHIFT;
	site->tail = head & DWU_SITE_TAIL;
	site->kind = head & DWU_SITE_TARGET;
	if (site->kind == DWU_TARGET_LOCAL)
		site->target = site->entry + dwu_sleb(&site->rest);
	else if (site->kind == DWU_TARGET_IMPORT)
		site->target = dwu_uleb(&site->rest);
	return !site->rest.failed;
}

/* Stand before the first site of the function that holds @within. */
bool dwu_sites_of(struct dwu_site *site, struct dwu_code within)
{
	struct dwu_map_span span;

	if (!dwu_span_find(within.source, within.address, &span))
		return false;
	dwu_sites_open(site, within.source, span.calls);
	return !site->rest.failed;
}

/* Find the call whose last byte is @at. */
bool dwu_site_find(struct dwu_site *site, struct dwu_code at)
{
	if (!dwu_sites_of(site, at))
		return false;
	while (dwu_sites_next(site))
		if (!site->tail && site->at.address == at.address)
			return true;
	return false;
}

/* Make the function that holds @within the goal. @kernel is vmlinux's map, or NULL. */
bool dwu_path_aim(struct dwu_path_search *search, const struct dwu_source *kernel,
		  struct dwu_code within)
{
	if (!dwu_sites_of(search->trail, within))
		return false;
	search->kernel = kernel;
	search->goal = search->trail->at;
	return true;
}

/* Where @site leads, if the maps alone can tell. */
bool dwu_site_target(const struct dwu_path_search *search, const struct dwu_site *site,
		     struct dwu_code *target)
{
	const char *name;

	if (site->kind == DWU_TARGET_LOCAL) {
		*target = (struct dwu_code){ site->at.source, site->target };
		return true;
	}
	if (site->kind != DWU_TARGET_IMPORT)
		return false;

	name = dwu_source_string(site->at.source, site->target);
	target->source = search->goal.source;
	if (dwu_export_find(target->source, name, &target->address))
		return true;
	target->source = search->kernel;
	return target->source && dwu_export_find(target->source, name, &target->address);
}

static bool is_goal(const struct dwu_path_search *search, struct dwu_code code)
{
	return code.source == search->goal.source && code.address == search->goal.address;
}

static bool descend(struct dwu_path_search *search, u32 depth, struct dwu_code entry)
{
	return depth < DWU_MAX_TAIL_CALLS && dwu_sites_of(&search->trail[depth], entry) &&
	       search->trail[depth].entry == entry.address;
}

/*
 * Count the chains of tail calls from @start to the goal, and append the last
 * to @path if there is one. Negative if any chain cannot be followed to its
 * end, since that one might lead anywhere. A cycle runs into the depth limit.
 */
static int count_chains(struct dwu_path_search *search, struct dwu_code start,
			struct dwu_path *path)
{
	int budget = SEARCH_BUDGET, chains = 0;
	u32 depth = 0;

	if (!descend(search, depth++, start))
		return -ENOENT;
	while (depth) {
		struct dwu_site *site = &search->trail[depth - 1];
		struct dwu_code target;

		if (!dwu_sites_next(site) || !site->tail) {
			depth--;
		} else if (!budget-- || !dwu_site_target(search, site, &target)) {
			return -ENOENT;
		} else if (is_goal(search, target)) {
			chains++;
			if (path) {
				memcpy(&path->site[1], search->trail, depth * sizeof(*site));
				path->length = 1 + depth;
			}
		} else if (!descend(search, depth++, target)) {
			return -ENOENT;
		}
	}
	return chains;
}

/* Complete @path, whose first site is known to have called @target. */
void dwu_path_find(struct dwu_path_search *search, struct dwu_code target, struct dwu_path *path)
{
	path->length = 1;
	if (!is_goal(search, target) && count_chains(search, target, path) != 1)
		path->length = 0;
	else
		path->may_repeat = count_chains(search, search->goal, NULL);
}
