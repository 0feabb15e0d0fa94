// SPDX-License-Identifier: GPL-2.0-only
/* Reads the module's text. A line that is not understood is kept, as a marker or a note. */

#include <regex.h>

#include "tools/dwunwind/show/traces.h"

#define DETAIL "     "
#define HEX "(0x[0-9a-f]+)"

enum pattern { THREAD, CRASH, FRAME, NAMED, MODULE, PLACE, SOURCE, NR_PATTERNS };

static const char *const patterns[NR_PATTERNS] = {
	[THREAD] = "^Thread ([0-9]+) of process ([0-9]+) \"(.*)\", state (.) \\((.*)\\)$",
	[CRASH] = "^Crash ([0-9]+): (.*) at ([0-9.]+) on CPU ([0-9]+), thread ([0-9]+) \"(.*)\"$",
	[FRAME] = "^( |RIP: [0-9a-f]+:)(\\? )?([^ <].*|<signal handler called>)$",
	[NAMED] = "^([^+]+)\\+" HEX "/" HEX,
	[MODULE] = " \\[(.*)\\]$",
	[PLACE] = "^at " HEX " in (.*)$",
	[SOURCE] = "^at (.*):([0-9]+) ([^(]+)\\((.*)\\)( \\[(inline|tail call)\\])?$",
};

/* @markers are the lines since the last frame, which belong to the next. */
struct parser {
	json_t *traces;
	json_t *trace;
	json_t *block;
	json_t *frame;
	json_t *markers;
	const char *line;
	regmatch_t groups[8];
};

json_t *dwu_json_text(const char *text)
{
	char *printable = dwu_printable(text);
	json_t *string = dwu_must(json_string(printable));

	free(printable);
	return string;
}

void dwu_json_add(json_t *object, const char *key, json_t *value)
{
	if (!json_object_get(object, key))
		json_object_set_new(object, key, json_array());
	json_array_append_new(json_object_get(object, key), value);
}

/* The module has escaped most names already, but it passes a source file's bytes through. */
static json_t *text_from(const char *start, size_t size)
{
	json_t *string = json_stringn(start, size);
	char *copy;

	if (string)
		return string;
	copy = dwu_must(strndup(start, size));
	string = dwu_json_text(copy);
	free(copy);
	return string;
}

static json_t *whole(const char *line)
{
	return text_from(line, strlen(line));
}

static bool matches(struct parser *parser, enum pattern pattern, const char *line)
{
	static regex_t compiled[NR_PATTERNS];

	if (!compiled[pattern].re_nsub &&
	    regcomp(&compiled[pattern], patterns[pattern], REG_EXTENDED))
		dwu_must(NULL);
	parser->line = line;
	return !regexec(&compiled[pattern], line, ARRAY_SIZE(parser->groups), parser->groups, 0);
}

static bool has(const struct parser *parser, int group)
{
	return parser->groups[group].rm_so >= 0;
}

static const char *start_of(const struct parser *parser, int group)
{
	return parser->line + parser->groups[group].rm_so;
}

static json_t *text(const struct parser *parser, int group)
{
	return text_from(start_of(parser, group),
			 parser->groups[group].rm_eo - parser->groups[group].rm_so);
}

static json_int_t number(const struct parser *parser, int group)
{
	return strtoll(start_of(parser, group), NULL, 0);
}

static void parse_heading(struct parser *parser, const char *line)
{
	if (matches(parser, THREAD, line))
		parser->trace = json_pack("{s:i, s:[{s:I, s:I, s:o, s:o, s:o}]}", "count", 1,
					  "threads", "id", number(parser, 1),
					  "process", number(parser, 2), "name", text(parser, 3),
					  "state", text(parser, 4), "state_name", text(parser, 5));
	else if (matches(parser, CRASH, line))
		parser->trace = json_pack("{s:{s:I, s:o, s:f, s:I, s:I, s:o}}", "crash",
					  "number", number(parser, 1), "kind", text(parser, 2),
					  "seconds", strtod(start_of(parser, 3), NULL),
					  "cpu", number(parser, 4), "thread", number(parser, 5),
					  "name", text(parser, 6));
	if (parser->trace)
		json_array_append_new(parser->traces, parser->trace);
}

static void start_block(struct parser *parser, const char *line)
{
	parser->block = json_pack("{s:[], s:b}", "frames", "complete", false);
	parser->frame = NULL;
	json_object_set_new(parser->trace, dwu_starts_with(line, "User") ? "user" : "kernel",
			    parser->block);
}

static void hand_over_markers(struct parser *parser, json_t *to)
{
	if (json_array_size(parser->markers))
		json_object_set_new(to, "markers", json_copy(parser->markers));
	json_array_clear(parser->markers);
}

static void end_block(struct parser *parser, const char *outcome)
{
	hand_over_markers(parser, parser->block);
	json_object_set_new(parser->block, "outcome", whole(outcome));
	json_object_set_new(parser->block, "complete",
			    json_boolean(dwu_starts_with(outcome, "complete")));
	parser->block = NULL;
}

static void add_frame(struct parser *parser, const char *line)
{
	const char *name = start_of(parser, 3);
	json_t *frame = json_pack("{s:o, s:b}", "text", whole(line), "guess", has(parser, 2));

	if (matches(parser, NAMED, name))
		json_object_update_new(frame, json_pack("{s:o, s:I, s:I}",
							"symbol", text(parser, 1),
							"offset", number(parser, 2),
							"size", number(parser, 3)));
	if (matches(parser, MODULE, name))
		json_object_set_new(frame, "object", text(parser, 1));
	hand_over_markers(parser, frame);
	dwu_json_add(parser->block, "frames", frame);
	parser->frame = frame;
}

static void add_detail(struct parser *parser, const char *detail)
{
	if (matches(parser, PLACE, detail))
		json_object_update_new(parser->frame,
				       json_pack("{s:o, s:o}", "address", text(parser, 1),
						 "path", text(parser, 2)));
	else if (matches(parser, SOURCE, detail))
		dwu_json_add(parser->frame, "source",
			     json_pack("{s:o, s:I, s:o, s:o, s:o}", "file", text(parser, 1),
				       "line", number(parser, 2), "function", text(parser, 3),
				       "arguments", text(parser, 4),
				       "kind", has(parser, 6) ? text(parser, 6) : whole("call")));
	else
		dwu_json_add(parser->frame, "notes", whole(detail));
}

static void parse_block_line(struct parser *parser, const char *line)
{
	if (!parser->block)
		start_block(parser, line);
	if (dwu_starts_with(line, "dwunwind: "))
		end_block(parser, strchr(line, ' ') + 1);
	else if (parser->frame && dwu_starts_with(line, DETAIL))
		add_detail(parser, line + strlen(DETAIL));
	else if (matches(parser, FRAME, line))
		add_frame(parser, line);
	else
		json_array_append_new(parser->markers, whole(line));
}

void dwu_traces_parse(json_t *traces, const char *text)
{
	struct parser parser = { .traces = traces, .markers = json_array() };
	char *copy = dwu_must(strdup(text)), *rest = copy, *line;

	while ((line = strsep(&rest, "\n"))) {
		if (!*line) {
			parser.trace = NULL;
			parser.block = NULL;
		} else if (parser.trace) {
			parse_block_line(&parser, line);
		} else {
			parse_heading(&parser, line);
		}
	}
	json_decref(parser.markers);
	free(copy);
}
