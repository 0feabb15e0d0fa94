// SPDX-License-Identifier: GPL-2.0-only
/* Prints a trace in the layout of /proc/dwunwind, so that there is one to learn. */

#include "tools/dwunwind/show/traces.h"

#define DETAIL		"     "
#define REGS_PER_LINE	4

struct palette {
	const char *heading, *function, *file, *faint, *trouble, *end;
};

static const struct palette plain = { "", "", "", "", "", "" };
static const struct palette coloured = {
	"\033[1m", "\033[33m", "\033[32m", "\033[2m", "\033[31m", "\033[m"
};

static void print_headings(json_t *trace, const struct palette *ink)
{
	json_t *crash = json_object_get(trace, "crash"), *thread;
	size_t i;

	if (crash)
		printf("%sCrash %lld: %s at %.6f on CPU %lld, thread %lld \"%s\"%s\n", ink->heading,
		       dwu_number_of(crash, "number"), dwu_text_of(crash, "kind"),
		       json_real_value(json_object_get(crash, "seconds")),
		       dwu_number_of(crash, "cpu"), dwu_number_of(crash, "thread"),
		       dwu_text_of(crash, "name"), ink->end);
	if (dwu_number_of(trace, "count") > 1)
		printf("%s%lld threads have these frames:%s\n", ink->heading,
		       dwu_number_of(trace, "count"), ink->end);
	json_array_foreach(json_object_get(trace, "threads"), i, thread)
		printf("%sThread %lld of process %lld \"%s\", state %s (%s)%s\n", ink->heading,
		       dwu_number_of(thread, "id"), dwu_number_of(thread, "process"),
		       dwu_text_of(thread, "name"), dwu_text_of(thread, "state"),
		       dwu_text_of(thread, "state_name"), ink->end);
}

static void print_lines(json_t *lines, const char *indent, const struct palette *ink)
{
	json_t *line;
	size_t i;

	json_array_foreach(lines, i, line)
		printf("%s%s%s%s\n", indent, ink->faint, json_string_value(line), ink->end);
}

static void print_source(json_t *source, const struct palette *ink)
{
	const char *arguments = dwu_text_of(source, "arguments");
	const char *kind = dwu_text_of(source, "kind");

	printf(DETAIL "at %s%s:%lld%s %s", ink->file, dwu_text_of(source, "file"),
	       dwu_number_of(source, "line"), ink->end, dwu_text_of(source, "function"));
	if (arguments)
		printf("(%s)", arguments);
	if (strcmp(kind, "call"))
		printf(" [%s]", kind);
	putchar('\n');
}

static void print_registers(json_t *registers, const struct palette *ink)
{
	size_t left = json_object_size(registers), column = 0;
	const char *name;
	json_t *value;

	json_object_foreach(registers, name, value) {
		printf("%s%s%3s=%s", column ? " " : DETAIL, ink->faint, name, ink->end);
		column = --left ? (column + 1) % REGS_PER_LINE : 0;
		printf(column ? "%-18s" : "%s\n", json_string_value(value));
	}
}

static void print_name(json_t *frame, const struct palette *ink)
{
	const char *text = dwu_text_of(frame, "text"), *symbol = dwu_text_of(frame, "symbol");
	const char *rest = symbol ? strchr(text, '+') : NULL;

	if (rest)
		printf("%.*s%s%s%s%s\n", (int)(rest - text - strlen(symbol)), text, ink->function,
		       dwu_text_of(frame, "demangled") ?: symbol, ink->end, rest);
	else
		puts(text);
}

static void print_frame(json_t *frame, const struct palette *ink)
{
	json_t *sources = json_object_get(frame, "source"), *source;
	size_t i;

	print_lines(json_object_get(frame, "markers"), "", ink);
	print_name(frame, ink);
	json_array_foreach(sources, i, source)
		print_source(source, ink);
	if (!sources && dwu_text_of(frame, "path"))
		printf(DETAIL "%sat %s in %s%s\n", ink->faint, dwu_text_of(frame, "address"),
		       dwu_text_of(frame, "path"), ink->end);
	print_lines(json_object_get(frame, "notes"), DETAIL, ink);
	print_registers(json_object_get(frame, "registers"), ink);
}

static void print_block(json_t *block, const struct palette *ink)
{
	const char *outcome = dwu_text_of(block, "outcome");
	json_t *frame;
	size_t i;

	json_array_foreach(json_object_get(block, "frames"), i, frame)
		print_frame(frame, ink);
	print_lines(json_object_get(block, "markers"), "", ink);
	if (outcome)
		printf("%sdwunwind: %s%s\n",
		       json_is_true(json_object_get(block, "complete")) ? ink->faint : ink->trouble,
		       outcome, ink->end);
}

void dwu_trace_print(json_t *trace, bool colour)
{
	const struct palette *ink = colour ? &coloured : &plain;

	print_headings(trace, ink);
	print_block(json_object_get(trace, "kernel"), ink);
	print_block(json_object_get(trace, "user"), ink);
	putchar('\n');
}
