// SPDX-License-Identifier: GPL-2.0-only
/* Makes one trace of those that have the same frames. */

#include "tools/dwunwind/show/traces.h"

static size_t nr_sources(json_t *frame)
{
	return json_array_size(json_object_get(frame, "source"));
}

/* Return all that must be the same, for free(). Arguments need not be. */
static char *key_of(json_t *trace)
{
	static const char *const sides[] = { "kernel", "user" };
	json_t *parts = json_array(), *frame;
	size_t side, i;
	char *key;

	for (side = 0; side < ARRAY_SIZE(sides); side++) {
		json_array_append_new(parts, json_null());
		json_array_append(parts, json_object_get(json_object_get(trace, sides[side]),
							 "outcome"));
		json_array_foreach(dwu_frames_of(trace, sides[side]), i, frame) {
			json_array_append(parts, json_object_get(frame, "text"));
			json_array_append(parts, json_object_get(frame, "path"));
			json_array_append_new(parts, json_integer(nr_sources(frame)));
		}
	}
	key = dwu_must(json_dumps(parts, JSON_COMPACT));
	json_decref(parts);
	return key;
}

/* Return @kept with "<varies>" for each value that @other does not share. */
static json_t *common_arguments(const char *kept, const char *other)
{
	json_t *common = json_string("");

	while (*kept) {
		size_t size = strcspn(kept, ","), other_size = strcspn(other, ",");
		bool same = size == other_size && !memcmp(kept, other, size);
		json_t *before = common;

		common = json_sprintf("%s%.*s%s%s", json_string_value(before),
				      (int)(same ? size : strcspn(kept, "=,")), kept,
				      same ? "" : "=<varies>", kept[size] ? "," : "");
		json_decref(before);
		kept += size + !!kept[size];
		other += other_size + !!other[other_size];
	}
	return common;
}

static void merge_sources(json_t *kept, json_t *other)
{
	json_t *source;
	size_t i;

	json_array_foreach(kept, i, source) {
		const char *theirs = dwu_text_of(json_array_get(other, i), "arguments");
		const char *ours = dwu_text_of(source, "arguments");

		json_object_set_new(source, "arguments", common_arguments(ours, theirs));
	}
}

static void merge(json_t *group, json_t *trace)
{
	json_t *threads = json_object_get(group, "threads"), *frame;
	json_t *others = dwu_frames_of(trace, "kernel");
	size_t i;

	json_array_extend(threads, json_object_get(trace, "threads"));
	json_object_set_new(group, "count", json_integer(json_array_size(threads)));
	json_array_foreach(dwu_frames_of(group, "kernel"), i, frame)
		merge_sources(json_object_get(frame, "source"),
			      json_object_get(json_array_get(others, i), "source"));
}

json_t *dwu_traces_group(json_t *traces)
{
	json_t *groups = json_array(), *by_key = json_object(), *trace;
	size_t i;

	json_array_foreach(traces, i, trace) {
		char *key = key_of(trace);
		json_t *group = json_object_get(by_key, key);

		if (group) {
			merge(group, trace);
		} else {
			json_object_set(by_key, key, trace);
			json_array_append(groups, trace);
		}
		free(key);
	}
	json_decref(by_key);
	return groups;
}
