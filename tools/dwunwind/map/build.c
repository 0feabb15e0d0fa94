// SPDX-License-Identifier: GPL-2.0-only
/*
 * Units are converted in batches, each with a libdw handle of its own: handles
 * cannot be shared between threads, and only ending one frees what it has parsed.
 */

#include <pthread.h>

#include "tools/dwunwind/map/unit.h"

#define BATCH_BYTES		(2 << 20)
#define INFO_BYTES_PER_RECORD	256
#define EXPORT_PREFIX		"__ksymtab_"
#define REMEDY			"; build or install it again"

/* The units from @first up to @end, as offsets into .debug_info. */
struct batch {
	Dwarf_Off first;
	Dwarf_Off end;
	struct dwu_unit unit;
};

struct build {
	struct dwu_builder builder;
	DWU_DECLARE_ARRAY(struct batch, batches);
	DWU_DECLARE_ARRAY(struct dwu_built_span, spans);
	size_t done;
};

struct handles {
	Dwarf *main;
	Dwarf *shared;
};

static struct handles begin_dwarf(const struct dwu_map *map)
{
	/* libelf loads sections on first use, without a lock of its own. */
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	struct handles handles = {};

	pthread_mutex_lock(&lock);
	handles.main = dwarf_begin_elf(map->image->handle, DWARF_C_READ, NULL);
	if (handles.main && map->shared) {
		handles.shared = dwarf_begin_elf(map->shared->handle, DWARF_C_READ, NULL);
		dwarf_setalt(handles.main, handles.shared);
	}
	pthread_mutex_unlock(&lock);
	return handles;
}

static void end_dwarf(struct handles handles)
{
	dwarf_end(handles.main);
	dwarf_end(handles.shared);
}

static void convert_batch(void *context, size_t index)
{
	struct build *build = context;
	struct batch *batch = &build->batches.at[index];
	const struct dwu_map *map = build->builder.map;
	struct handles handles = begin_dwarf(map);
	Dwarf_Off offset, next;
	size_t header, done;
	Dwarf_Die die;

	batch->unit.builder = &build->builder;
	dwu_must(handles.main);
	for (offset = batch->first; offset < batch->end; offset = next) {
		dwarf_nextcu(handles.main, offset, &next, &header, NULL, NULL, NULL);
		if (dwarf_offdie(handles.main, offset + header, &die))
			dwu_convert_unit(&batch->unit, &die);
		else if (!batch->unit.gap)
			batch->unit.gap = dwu_format("a unit is damaged: %s", dwarf_errmsg(-1));
	}
	dwu_unit_free_scratch(&batch->unit);
	end_dwarf(handles);

	done = __atomic_add_fetch(&build->done, 1, __ATOMIC_RELAXED);
	if (map->show_progress)
		fprintf(stderr, "%s: %zu%%\033[K\r", basename(map->image->path),
			done * 100 / build->batches.count);
}

static struct dwu_cursor find_section(struct dwu_image *image, const char *name)
{
	const Elf64_Shdr *section = dwu_elf_find(&image->elf, name);
	Elf_Data *data = NULL;

	if (section)
		data = elf_getdata(elf_getscn(image->handle, section - image->elf.sections), NULL);
	return data ? dwu_cursor(data->d_buf, data->d_size) : (struct dwu_cursor){};
}

static int plan(struct build *build)
{
	struct dwu_map *map = build->builder.map;
	struct dwu_cursor info = find_section(map->image, ".debug_info");
	struct handles handles = begin_dwarf(map);
	Dwarf_Off offset = 0, next;
	struct batch *last = NULL;
	int end = -1;

	while (handles.main &&
	       !(end = dwarf_nextcu(handles.main, offset, &next, NULL, NULL, NULL, NULL))) {
		if (!last || offset - last->first >= BATCH_BYTES) {
			last = dwu_append(&build->batches);
			*last = (struct batch){ offset };
		}
		last->end = next;
		offset = next;
	}
	dwu_records_init(&build->builder.records, dwu_left(&info) / INFO_BYTES_PER_RECORD);
	if (offset > dwu_left(&info))
		end = dwu_fail(&map->image->error, -EINVAL, "its debug info is cut short" REMEDY);
	else if (end < 0)
		end = dwu_fail(&map->image->error, -EINVAL, "its debug info is damaged: %s" REMEDY,
			       dwarf_errmsg(-1));
	else
		dwu_roots_find(&build->builder.roots, handles.main);
	end_dwarf(handles);
	return min(end, 0);
}

static int find_base(struct dwu_builder *builder)
{
	struct dwu_elf *elf = &builder->map->image->elf;
	u64 low = U64_MAX, high = 0, end;
	u32 i;

	for (i = 0; i < elf->nr_sections; i++) {
		if (!dwu_section_is_code(&elf->sections[i]))
			continue;
		if (check_add_overflow(elf->sections[i].sh_addr, elf->sections[i].sh_size, &end))
			return dwu_fail(elf->error, -EINVAL,
					"a section of its code is damaged" REMEDY);
		low = min_t(u64, low, elf->sections[i].sh_addr);
		high = max(high, end);
	}
	builder->base = min(low, high);
	if (high - builder->base > U32_MAX)
		return dwu_fail(elf->error, -EFBIG, "its code is spread over more than 4 GB");
	return 0;
}

static int by_start(const void *left, const void *right)
{
	const struct dwu_built_span *a = left, *b = right;

	return dwu_order(a->extent.low, b->extent.low) ?:
	       dwu_order(a->record->first_use, b->record->first_use);
}

/* Where the linker folded functions into one, the first unit's description stands. */
static void gather_spans(struct build *build)
{
	struct dwu_map *map = build->builder.map;
	size_t kept = 0;

	dwu_for_each(batch, &build->batches) {
		dwu_for_each(span, &batch->unit.spans) {
			dwu_record_use(&build->builder.records, span->record);
			*dwu_append(&build->spans) = *span;
		}
		free(batch->unit.spans.at);
		if (map->gap)
			free(batch->unit.gap);
		else
			map->gap = batch->unit.gap;
	}
	dwu_sort(&build->spans, by_start);
	dwu_for_each(span, &build->spans)
		if (!kept || span->extent.low >= build->spans.at[kept - 1].extent.high)
			build->spans.at[kept++] = *span;
	build->spans.count = kept;
}

typedef void export_visitor(struct dwu_builder *builder, struct dwu_record *name, u64 address);

/* Call @visit for each function that modules can call, in the order of their names. */
static void visit_exports(struct dwu_builder *builder, export_visitor *visit)
{
	const struct dwu_symbol_index *symbols = builder->map->symbols;
	const struct dwu_symbol *function, *previous = NULL;

	dwu_for_each(symbol, &symbols->named) {
		if (strncmp(symbol->name, EXPORT_PREFIX, strlen(EXPORT_PREFIX)))
			continue;
		function = dwu_symbol_named(symbols, symbol->name + strlen(EXPORT_PREFIX));
		if (function && function != previous &&
		    ELF64_ST_TYPE(function->elf->st_info) == STT_FUNC)
			visit(builder, dwu_string_record(&builder->records, function->name),
			      function->elf->st_value);
		previous = function;
	}
}

static void use_export(struct dwu_builder *builder, struct dwu_record *name, u64 address)
{
	dwu_record_use(&builder->records, name);
}

static void put_export(struct dwu_builder *builder, struct dwu_record *name, u64 address)
{
	struct dwu_export export = { name->offset, address - builder->base };

	dwu_put_bytes(&builder->map->parts[DWU_EXPORTS], &export, sizeof(export));
}

static void write_parts(struct build *build)
{
	struct dwu_builder *builder = &build->builder;
	struct dwu_draft *parts = builder->map->parts;

	visit_exports(builder, use_export);
	dwu_records_write(&builder->records, parts);
	visit_exports(builder, put_export);
	dwu_put_bytes(&parts[DWU_INDEX], &builder->base, sizeof(builder->base));
	dwu_for_each(span, &build->spans) {
		struct dwu_index_entry entry = {
			span->extent.low - builder->base, span->record->offset
		};

		dwu_put_bytes(&parts[DWU_INDEX], &entry, sizeof(entry));
	}
}

int dwu_map_build(struct dwu_map *map)
{
	struct build build = { .builder.map = map };
	int err = find_base(&build.builder) ?: plan(&build);

	if (!err) {
		build.builder.no_file = dwu_string_record(&build.builder.records, "");
		build.builder.loclists = find_section(map->image, ".debug_loclists");
		dwu_thunk_jumps_find(&build.builder.thunk_jumps, map->image);
		dwu_parallel(build.batches.count, convert_batch, &build);
		gather_spans(&build);
		write_parts(&build);
	}
	dwu_records_free(&build.builder.records);
	dwu_roots_free(&build.builder.roots);
	free(build.builder.thunk_jumps.addresses.at);
	free(build.batches.at);
	free(build.spans.at);
	return err;
}

void dwu_map_free(struct dwu_map *map)
{
	enum dwu_part part;

	for (part = 0; part < DWU_NR_PARTS; part++)
		dwu_draft_free(&map->parts[part]);
	free(map->gap);
}
