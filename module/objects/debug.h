/* SPDX-License-Identifier: GPL-2.0-only */
/* What is kept of one debug file or pack. Nothing is read from the file again. */
#ifndef DWU_DEBUG_H
#define DWU_DEBUG_H

#include "elf/elf.h"
#include "objects/ranges.h"
#include "source/map.h"
#include "table/table.h"

/* A section that is loaded at run time, or all zeros. Its addresses there are @bias higher. */
struct dwu_section {
	u64 start;
	u64 size;
	u64 bias;
	bool code;
	bool init;
	bool placed;
};

/**
 * struct dwu_debug - the description of vmlinux or of a module
 * @table: its CFI; NULL if the object falls back to the kernel's method
 * @source: its source map; empty unless it was read from a pack
 * @origin: the file's path if there is a table, else the cause and the remedy
 * @sections: by ELF section number
 * @nr_sections: how many
 * @symbols: the file's, kept only until the sections are placed
 * @ranges: its code; those of init code come last
 * @nr_ranges: how many of them are in the tree
 * @rcu: for dwu_debug_retire()
 */
struct dwu_debug {
	struct dwu_table *table;
	struct dwu_source source;
	char *origin;
	struct dwu_section *sections;
	u32 nr_sections;
	struct dwu_symbols symbols;
	struct dwu_range *ranges;
	u32 nr_ranges;
	struct rcu_head rcu;
};

/* Return 0, or a negative errno with the error of @elf filled in. */
int dwu_debug_read(struct dwu_elf *elf, bool is_module, struct dwu_debug **debug);

void dwu_debug_free(struct dwu_debug *debug);

/* Take it out of the tree, and free it when no walk can be using it. */
void dwu_debug_retire(struct dwu_debug *debug);

#endif /* DWU_DEBUG_H */
