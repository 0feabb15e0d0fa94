// SPDX-License-Identifier: GPL-2.0-only
/* Reads a debug file or pack into memory, and ends its life there. */

#include "objects/debug.h"
#include "objects/memo.h"
#include "params.h"
#include "source/pack.h"
#include "table/from_elf.h"

static int copy_sections(const struct dwu_elf *elf, struct dwu_debug *debug)
{
	u32 i;

	debug->sections = dwu_alloc(elf->nr_sections, sizeof(*debug->sections));
	if (!debug->sections)
		return dwu_out_of_memory(elf->error);
	debug->nr_sections = elf->nr_sections;
	for (i = 0; i < elf->nr_sections; i++) {
		const Elf64_Shdr *header = &elf->sections[i];

		if (header->sh_flags & SHF_ALLOC)
			debug->sections[i] = (struct dwu_section){
				.start = header->sh_addr,
				.size = header->sh_size,
				.code = dwu_section_is_code(header),
				.init = strstarts(dwu_section_name(elf, header), ".init"),
			};
	}
	return 0;
}

static int read_source(struct dwu_elf *elf, struct dwu_debug *debug)
{
	enum dwu_detail detail = dwu_param_detail();
	struct dwu_seal seal;
	int err;

	if (!dwu_is_pack(elf))
		return 0;
	err = dwu_pack_verify(elf, &seal);
	if (err || detail == DWU_DETAIL_FRAMES)
		return err;
	return dwu_source_load(elf, detail == DWU_DETAIL_ARGS, &debug->source);
}

int dwu_debug_read(struct dwu_elf *elf, bool is_module, struct dwu_debug **result)
{
	struct dwu_debug *debug = dwu_alloc(1, sizeof(*debug));
	int err;

	if (!debug)
		return dwu_out_of_memory(elf->error);
	err = read_source(elf, debug) ?: dwu_table_from_elf(elf, &debug->table) ?:
	      (is_module ? dwu_elf_load_symbols(elf) : dwu_elf_load_landmarks(elf)) ?:
	      copy_sections(elf, debug);
	if (err) {
		dwu_debug_free(debug);
		return err;
	}
	swap(debug->symbols, elf->symbols);
	*result = debug;
	return 0;
}

void dwu_debug_free(struct dwu_debug *debug)
{
	if (!debug)
		return;
	dwu_source_free(&debug->source);
	dwu_symbols_free(&debug->symbols);
	kvfree(debug->ranges);
	kvfree(debug->sections);
	kvfree(debug->table);
	kfree(debug->origin);
	kvfree(debug);
}

static void free_after_grace_period(struct rcu_head *rcu)
{
	dwu_debug_free(container_of(rcu, struct dwu_debug, rcu));
}

void dwu_debug_retire(struct dwu_debug *debug)
{
	if (!debug)
		return;
	while (debug->nr_ranges)
		dwu_range_remove(&debug->ranges[--debug->nr_ranges]);
	dwu_forget_all();
	call_rcu(&debug->rcu, free_after_grace_period);
}
