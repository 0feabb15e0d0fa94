// SPDX-License-Identifier: GPL-2.0-only
/* The indented lines under a frame. This runs while the kernel is crashing. */

#include <linux/security.h>

#include "objects/debug.h"
#include "params.h"
#include "report/report.h"

#define INDENT		"     at "
/* What a line keeps free for the way it ends. */
#define CLOSING_ROOM	sizeof(INDENT ", ...) [tail call]")
/* Negative numbers down to here are error codes and the like. */
#define LOWEST_NUMBER	(-65536L)

/* The second test is for arm64's pointers, whose top byte may be a tag. */
static bool looks_like_kernel_address(u64 value)
{
	return (s64)value < LOWEST_NUMBER || ((s64)value > 0 && (value >> 52 & 0xf) == 0xf);
}

/* Only an address at the very start of a symbol is given its name. */
static bool put_function(struct seq_buf *text, u64 address)
{
	size_t before = seq_buf_used(text);
	const char *offset;

	if (seq_buf_printf(text, "%pS", (void *)address))
		return true;
	offset = strstr(text->buffer + before, "+0x0/");
	text->len = offset ? offset - text->buffer : before;
	return offset;
}

static noinline void put_value(struct seq_buf *text, const struct dwu_argument *argument, bool raw)
{
	enum dwu_kind kind = argument->parameter.kind;
	u64 value = argument->value;

	if (kind == DWU_KIND_FUNCTION && argument->known && put_function(text, value))
		return;
	if (kind == DWU_KIND_OTHER)
		seq_buf_printf(text, "%s", "...");
	else if (!argument->known)
		seq_buf_printf(text, "%s", "<optimized out>");
	else if (argument->enumerator)
		seq_buf_printf(text, "%s", argument->enumerator);
	else if (!raw && argument->parameter.size == sizeof(u64) &&
		 looks_like_kernel_address(value))
		seq_buf_printf(text, "%p", (void *)value);
	else if (kind == DWU_KIND_POINTER || kind == DWU_KIND_FUNCTION)
		seq_buf_printf(text, "0x%llx", value);
	else if (kind == DWU_KIND_BOOL && value <= 1)
		seq_buf_printf(text, "%s", value ? "true" : "false");
	else if (kind == DWU_KIND_SIGNED || kind == DWU_KIND_SIGNED_ENUM)
		seq_buf_printf(text, "%lld", value);
	else
		seq_buf_printf(text, "%llu", value);
}

/* Return what must close the list: an argument that does not fit is left out whole. */
static const char *put_arguments(struct dwu_detail_scratch *scratch, bool raw)
{
	struct dwu_argument *argument = &scratch->argument;
	struct seq_buf *text = &scratch->text;
	const char *separator = "";

	while (dwu_next_argument(&scratch->describer, argument)) {
		size_t before = seq_buf_used(text);

		seq_buf_printf(text, "%s%s=", separator, argument->parameter.name);
		put_value(text, argument, raw);
		if (seq_buf_has_overflowed(text)) {
			text->len = before;
			return *separator ? ", ...)" : "...)";
		}
		separator = ", ";
	}
	return ")";
}

/* Names are other people's text. They must not end the line, or look like a report to tools. */
static noinline void defuse(char *line)
{
	static const char *const signals[] = { " ? ", "+0x", "BUG:", "WARNING:", "INFO:" };
	unsigned int i;
	char *at;

	for (at = line; *at; at++)
		if ((u8)*at < ' ' || *at == '\x7f')
			*at = '_';
	for (i = 0; i < ARRAY_SIZE(signals); i++)
		while ((at = strstr(line, signals[i])))
			at[1] = '_';
}

static void print_activation(struct dwu_report *report)
{
	static const char *const marks[] = {
		[DWU_ACTIVATION_REAL] = "",
		[DWU_ACTIVATION_INLINE] = " [inline]",
		[DWU_ACTIVATION_TAIL_CALL] = " [tail call]",
	};
	struct dwu_detail_scratch *scratch = &report->detail;
	const struct dwu_activation *activation = &scratch->activation;
	struct seq_buf *text = &scratch->text;
	const char *closing = ")";

	seq_buf_init(text, scratch->line, sizeof(scratch->line) - CLOSING_ROOM);
	/* The space lets defuse() see a name that starts with a question mark. */
	seq_buf_printf(text, " %.300s:%u %.300s(", *activation->file ? activation->file : "??",
		       activation->line, *activation->function ? activation->function : "??");
	if (scratch->with_args)
		closing = put_arguments(scratch, report->raw_values);
	scratch->line[seq_buf_used(text)] = '\0';
	defuse(scratch->line);
	dwu_report_line(report, INDENT "%s%s%s", scratch->line + 1, closing,
			marks[activation->kind]);
}

static void print_source(struct dwu_report *report, unsigned int index)
{
	struct dwu_detail_scratch *scratch = &report->detail;

	dwu_describe_frame(&scratch->describer, &scratch->view.stack, index);
	while (dwu_next_activation(&scratch->describer, &scratch->activation))
		print_activation(report);
}

/* Lockdown is asked once for a trace, since it logs each refusal. */
void dwu_detail_begin(struct dwu_detail_scratch *scratch, const struct dwu_trace *trace,
		      struct dwu_names *names)
{
	dwu_trace_view_init(&scratch->view, trace, names);
	scratch->with_args = dwu_param_detail() == DWU_DETAIL_ARGS &&
			     !security_locked_down(LOCKDOWN_KCORE);
}

void dwu_report_detail(struct dwu_report *report, unsigned int index)
{
	const struct dwu_frame *frame = &report->trace->frames[index];
	const struct dwu_range *range =
		dwu_range_find(dwu_lookup_pc(frame->pc, frame->interrupted));

	if (range && !range->debug->table)
		dwu_report_line(report, INDENT "<no DWARF, unwound by %s>",
				dwu_method_name(frame->method));
	else if (range && dwu_param_detail() != DWU_DETAIL_FRAMES)
		print_source(report, index);
}
