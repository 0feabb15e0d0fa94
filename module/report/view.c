// SPDX-License-Identifier: GPL-2.0-only
/* Values come from the trace's own copy of the stacks, so no live memory is read. */

#include <linux/kallsyms.h>

#include "objects/debug.h"
#include "report/view.h"

static struct dwu_trace_view *view_of(const struct dwu_stack_view *stack)
{
	return container_of((struct dwu_stack_view *)stack, struct dwu_trace_view, stack);
}

static const struct dwu_regs *frame_regs(const struct dwu_stack_view *stack, u32 index)
{
	struct dwu_trace_view *view = view_of(stack);
	const struct dwu_trace *trace = view->trace;

	if (index >= trace->nr_frames || trace->frames[index].guess ||
	    dwu_names_is_unloaded(view->names, &trace->frames[index]))
		return NULL;
	if (index < DWU_MAX_STATES)
		return &trace->states[index].regs;
	view->bare.pc = trace->frames[index].pc;
	view->bare.interrupted = trace->frames[index].interrupted;
	return &view->bare;
}

static bool frame_cfa(const struct dwu_stack_view *stack, u32 index, u64 *cfa)
{
	*cfa = index < DWU_MAX_STATES ? view_of(stack)->trace->states[index].cfa : 0;
	return *cfa;
}

static bool to_link(const struct dwu_stack_view *stack, u64 address, struct dwu_code *link)
{
	const struct dwu_range *range = dwu_range_find(address);

	if (!range || !range->debug->source.part[DWU_INDEX].size)
		return false;
	*link = (struct dwu_code){ &range->debug->source, address - range->bias };
	return true;
}

static bool to_runtime(const struct dwu_stack_view *stack, struct dwu_code link, u64 *address)
{
	const struct dwu_debug *debug = container_of(link.source, const struct dwu_debug, source);
	const struct dwu_section *section;

	for (section = debug->sections; section < debug->sections + debug->nr_sections; section++) {
		if (link.address - section->start < section->size) {
			*address = link.address + section->bias;
			return section->placed;
		}
	}
	return false;
}

static bool read_stack(const struct dwu_memory *memory, u64 address, u64 *value)
{
	const struct dwu_trace_view *view =
		container_of(memory, const struct dwu_trace_view, memory);
	const u64 *word = dwu_trace_bytes(view->trace, address, sizeof(*word));

	if (word)
		*value = *word;
	return word;
}

void dwu_trace_view_init(struct dwu_trace_view *view, const struct dwu_trace *trace,
			 struct dwu_names *names)
{
	struct dwu_code kernel;

	view->trace = trace;
	view->names = names;
	view->bare.known = 0;
	view->memory.read = read_stack;
	view->stack = (struct dwu_stack_view){
		.regs = frame_regs,
		.cfa = frame_cfa,
		.to_link = to_link,
		.to_runtime = to_runtime,
		.kernel = to_link(NULL, (u64)sprint_symbol, &kernel) ? kernel.source : NULL,
		.memory = &view->memory,
	};
}
