// SPDX-License-Identifier: GPL-2.0-only
/* Lists FDEs by address. Linkers leave them in the order of the object files. */

#include "table/functions.h"

/* A CIE's instructions run once for each FDE. Compilers emit a few bytes. */
#define MAX_CIE_PROGRAM 512

int dwu_functions_read(struct dwu_functions *functions, const struct dwu_cfi *cfi, u64 offset,
		       struct dwu_fde *fde)
{
	struct dwu_entry entry;

	if (dwu_entry_parse(cfi, offset, &entry))
		return -EINVAL;
	if (functions->cie_section != cfi || functions->cie_offset != entry.cie) {
		functions->cie_section = cfi;
		functions->cie_offset = entry.cie;
		functions->cie_result = dwu_cie_parse(cfi, entry.cie, &functions->cie);
		if (!functions->cie_result && dwu_left(&functions->cie.program) > MAX_CIE_PROGRAM)
			functions->cie_result = -EOPNOTSUPP;
	}
	return functions->cie_result ?: dwu_fde_parse(cfi, &entry, &functions->cie, fde);
}

static int add(struct dwu_functions *functions, const struct dwu_table_input *input, u32 section,
	       u64 offset)
{
	struct dwu_fde fde;
	int err = dwu_functions_read(functions, &input->sections[section], offset, &fde);

	if (err == -EOPNOTSUPP) {
		functions->nr_unsupported++;
		return 0;
	}
	if (err)
		return err;
	functions->program_bytes += dwu_left(&fde.program);
	functions->all[functions->count++] = (struct dwu_fde_start){ fde.start, section, offset };
	return 0;
}

/* Count the FDEs, or add them once there is room. */
static int visit(struct dwu_functions *functions, const struct dwu_table_input *input,
		 struct dwu_error *error)
{
	struct dwu_entry entry;
	u32 section;
	u64 offset;

	functions->count = 0;
	for (section = 0; section < input->nr_sections; section++) {
		const struct dwu_cfi *cfi = &input->sections[section];

		for (offset = 0; offset < cfi->size; offset = entry.next) {
			int err = dwu_entry_parse(cfi, offset, &entry);

			if (!err && entry.kind == DWU_ENTRY_FDE) {
				if (functions->all)
					err = add(functions, input, section, offset);
				else
					functions->count++;
			}
			if (err)
				return dwu_fail(error, err, "%s is damaged at offset %#llx",
						cfi->is_eh_frame ? ".eh_frame" : ".debug_frame",
						offset);
		}
		cond_resched();
	}
	return 0;
}

/* One stable pass of a radix sort, by the byte of the address at @shift. */
static void distribute(const struct dwu_fde_start *from, struct dwu_fde_start *to, u32 count,
		       unsigned int shift, u32 *next)
{
	u32 i, total = 0;

	memset(next, 0, (U8_MAX + 1) * sizeof(*next));
	for (i = 0; i < count; i++)
		next[(u8)(from[i].start >> shift)]++;
	for (i = 0; i <= U8_MAX; i++) {
		total += next[i];
		next[i] = total - next[i];
	}
	for (i = 0; i < count; i++)
		to[next[(u8)(from[i].start >> shift)]++] = from[i];
}

/* The kernel's sort() would take a quarter of the time to load vmlinux, and is not stable. */
static int sort_by_address(struct dwu_functions *functions)
{
	struct dwu_fde_start *spare = dwu_alloc(functions->count, sizeof(*spare)), *sorted;
	u32 *next = dwu_alloc(U8_MAX + 1, sizeof(*next)), i;
	int err = spare && next ? 0 : -ENOMEM;
	unsigned int shift;
	u64 varying = 0;

	for (i = 0; i < functions->count; i++)
		varying |= functions->all[i].start ^ functions->all[0].start;
	for (shift = 0; !err && shift < 64 && varying >> shift; shift += 8) {
		distribute(functions->all, spare, functions->count, shift, next);
		sorted = spare;
		spare = functions->all;
		functions->all = sorted;
	}
	kvfree(next);
	kvfree(spare);
	return err;
}

int dwu_functions_index(struct dwu_functions *functions, const struct dwu_table_input *input,
			struct dwu_error *error)
{
	int err = visit(functions, input, error);

	if (err)
		return err;
	functions->all = dwu_alloc(functions->count, sizeof(*functions->all));
	if (!functions->all)
		return dwu_out_of_memory(error);
	err = visit(functions, input, error);
	if (err)
		return err;
	return sort_by_address(functions) ? dwu_out_of_memory(error) : 0;
}
