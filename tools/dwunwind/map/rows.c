// SPDX-License-Identifier: GPL-2.0-only
/* Merges the line table and the tree of inlined calls into the rows of one span. */

#include "tools/dwunwind/map/unit.h"

/* Time and memory grow with a function's size, which nothing in the file has to bear out. */
#define MAX_SPAN_BYTES (4 << 20)

/* The stack of scopes as the reader will have it after the rows written so far. */
struct writer {
	struct dwu_unit *unit;
	u64 address;
	u32 nr_rows;
	u32 depth;
	struct {
		struct dwu_record *file;
		u32 line;
		u32 instance;
		u32 visit;
	} scope[DWU_MAX_SCOPES];
};

static void enter(struct writer *writer, u32 instance)
{
	struct dwu_unit *unit = writer->unit;
	const struct dwu_prototype *prototype = &unit->instances.at[instance].prototype;

	writer->scope[writer->depth++] = (typeof(*writer->scope)){
		prototype->file, prototype->line, instance, unit->visits.count
	};
	*dwu_append(&unit->visits) = (struct dwu_visit){ { writer->address }, instance };
}

static void leave_to(struct writer *writer, u32 depth)
{
	while (writer->depth > depth)
		writer->unit->visits.at[writer->scope[--writer->depth].visit].extent.high =
			writer->address;
}

static void move(struct writer *writer, const struct dwu_line *to, u64 flags)
{
	typeof(*writer->scope) *scope = &writer->scope[writer->depth - 1];
	s64 lines = (s64)to->line - scope->line;

	flags |= to->file != scope->file ? DWU_MOVE_HAS_FILE : 0;
	dwu_put_sleb(&writer->unit->inner, (u64)lines << DWU_MOVE_SHIFT | flags);
	if (flags & DWU_MOVE_HAS_FILE)
		dwu_put_reference(&writer->unit->inner, to->file);
	scope->file = to->file;
	scope->line = to->line;
}

static void put_row(struct writer *writer, u64 address, u32 owner, const struct dwu_line *line)
{
	const struct dwu_instance *instances = writer->unit->instances.at;
	struct dwu_draft *rows = &writer->unit->inner;
	u32 entering[DWU_MAX_SCOPES], count = 0, left;

	while (instances[owner].depth >= writer->depth ||
	       writer->scope[instances[owner].depth].instance != owner) {
		entering[count++] = owner;
		owner = instances[owner].parent;
	}
	left = writer->depth - 1 - instances[owner].depth;

	dwu_put_uleb(rows, (address - writer->address) << DWU_ROW_SHIFT |
		     min_t(u32, left, DWU_ROW_MANY_LEFT));
	if (left >= DWU_ROW_MANY_LEFT)
		dwu_put_uleb(rows, left);
	writer->address = address;
	leave_to(writer, writer->depth - left);
	while (count--) {
		move(writer, &instances[entering[count]].call, DWU_MOVE_ENTERS);
		dwu_put_reference(rows, instances[entering[count]].prototype.record);
		enter(writer, entering[count]);
	}
	move(writer, line, 0);
	writer->nr_rows++;
}

/* Give each byte its innermost instance. Those come after their parents, and so paint last. */
static const u32 *paint_owners(struct dwu_unit *unit, struct dwu_extent span)
{
	u32 *owners;

	unit->owners.count = 0;
	owners = dwu_extend(&unit->owners, span.high - span.low);
	memset(owners, 0, unit->owners.count * sizeof(*owners));
	dwu_for_each(part, &unit->extents) {
		u64 address = max(part->extent.low, span.low);
		u64 end = min(part->extent.high, span.high);
		u32 instance = part->instance;

		for (; address < end; address++)
			owners[address - span.low] = instance;
	}
	return owners;
}

static int line_follows(const void *address, const void *line)
{
	return ((const struct dwu_line *)line)->address > *(const u64 *)address;
}

static void put_rows(struct writer *writer, struct dwu_extent span, u64 described_from)
{
	struct dwu_unit *unit = writer->unit;
	const u32 *owners = paint_owners(unit, span);
	const struct dwu_line *line;
	u64 address;

	line = dwu_last_up_to(&described_from, unit->lines.at, unit->lines.count, sizeof(*line),
			      line_follows);
	for (address = span.low; address < span.high; address++) {
		const typeof(*writer->scope) *top = &writer->scope[writer->depth - 1];
		u32 owner = owners[address - span.low];

		while (line[1].address <= address)
			line++;
		if (!writer->nr_rows || owner != top->instance || line->line != top->line ||
		    line->file != top->file)
			put_row(writer, address, owner, line);
	}
}

/* What lies before @described_from is padding for tracers, and gets the first line after it. */
void dwu_add_span(struct dwu_unit *unit, struct dwu_extent extent, u64 described_from,
		  struct dwu_record *calls)
{
	const Elf64_Shdr *section = dwu_section_at(unit, extent.low);
	struct writer writer = { unit, extent.low };
	struct dwu_draft rows = {};
	struct dwu_record *locations;

	/* The linker leaves the description of code that it discarded. */
	if (!section || !dwu_section_is_code(section) || extent.low >= extent.high ||
	    extent.high - section->sh_addr > section->sh_size)
		return;
	if (extent.high - extent.low > MAX_SPAN_BYTES)
		return dwu_note_gap(unit, dwarf_diename(&unit->die),
				    "has a function of over 4 MiB");

	unit->visits.count = 0;
	enter(&writer, 0);
	put_rows(&writer, extent, described_from);
	writer.address = extent.high;
	leave_to(&writer, 0);
	dwu_put_draft(&rows, &unit->inner);
	locations = dwu_locations_record(unit);

	dwu_put_uleb(&unit->draft, extent.high - extent.low);
	dwu_put_reference(&unit->draft, unit->instances.at[0].prototype.record);
	dwu_put_reference(&unit->draft, calls);
	dwu_put_reference(&unit->draft, locations);
	dwu_put_uleb(&unit->draft, writer.nr_rows);
	dwu_put_draft(&unit->draft, &rows);
	dwu_draft_free(&rows);
	*dwu_append(&unit->spans) = (struct dwu_built_span){
		extent, dwu_record(&unit->builder->records, DWU_SPANS, &unit->draft)
	};
}
