/* SPDX-License-Identifier: GPL-2.0-only */
/* Traces in memory. They are kept as the JSON that Documentation/command.rst describes. */
#ifndef DWU_TRACES_H
#define DWU_TRACES_H

#include <jansson.h>

#include "tools/dwunwind/util.h"

/* Append each entry of @text, from a file of /proc/dwunwind, to the array @traces. */
void dwu_traces_parse(json_t *traces, const char *text);

/* Give the user frames of @trace their lines, inline frames and demangled names. */
void dwu_trace_add_user_lines(json_t *trace);

/* Return a new array in which the traces that have the same frames are one. */
json_t *dwu_traces_group(json_t *traces);

void dwu_trace_print(json_t *trace, bool colour);

/* Return a string of JSON in which all that is not plain text is escaped. */
json_t *dwu_json_text(const char *text);

/* Each of these returns NULL if there is none. @side is "kernel" or "user". */
static inline json_t *dwu_frames_of(json_t *trace, const char *side)
{
	return json_object_get(json_object_get(trace, side), "frames");
}

static inline const char *dwu_text_of(json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static inline json_int_t dwu_number_of(json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

/* Add @value, whose reference is taken over, to the array @key, which is made if need be. */
void dwu_json_add(json_t *object, const char *key, json_t *value);

#endif /* DWU_TRACES_H */
