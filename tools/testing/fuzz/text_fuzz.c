// SPDX-License-Identifier: GPL-2.0-only
/* What the command reads as text: the files of /proc/dwunwind, and after a NUL gdb's packets. */

#include "fuzz.h"
#include "tools/dwunwind/gdb/gdb.h"
#include "tools/dwunwind/show/traces.h"

/* In place of the live kernel's. */
size_t dwu_memory_read(const struct dwu_state *state, u64 address, u8 *to, size_t size)
{
	memset(to, !!dwu_state_stack(state, address), size);
	return size;
}

static void show(const char *text)
{
	json_t *traces = json_array(), *groups, *trace;
	char *dumped;
	size_t i;

	dwu_traces_parse(traces, text);
	groups = dwu_traces_group(traces);
	json_array_foreach(groups, i, trace)
		dwu_trace_print(trace, i % 2);
	dumped = json_dumps(groups, 0);
	assert(dumped && json_array_size(groups) <= json_array_size(traces));
	free(dumped);
	json_decref(groups);
	json_decref(traces);
}

static void debug(const char *text, char *packets, size_t size)
{
	struct dwu_draft guide = {};
	struct dwu_state state;
	char *kill;

	dwu_state_parse(&state, text);
	if (state.frames.count && size) {
		dwu_guide_file(&guide, &state, size % 2);
		/* That request ends the process. */
		while ((kill = memchr(packets, 'k', size)))
			*kill = 'D';
		stdin = fmemopen(packets, size, "r");
		dwu_stub_serve(&state);
		fclose(stdin);
	}
	dwu_draft_free(&guide);
	dwu_state_free(&state);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static FILE *nowhere;
	char *copy = dwu_fuzz_copy(data, size), *text = strndup(copy, size);

	nowhere = nowhere ?: freopen("/dev/null", "w", stdout);
	show(text);
	debug(text, copy + strlen(text), size - strlen(text));
	free(text);
	free(copy);
	return 0;
}
