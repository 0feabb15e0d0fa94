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

static int compare_functions(const void *left, const void *right)
{
	const struct dwu_fde_start *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	if (a->section != b->section)
		return a->section < b->section ? -1 : 1;
	return (a->offset > b->offset) - (a->offset < b->offset);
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
	sort(functions->all, functions->count, sizeof(*functions->all), compare_functions, NULL);
	return 0;
}
