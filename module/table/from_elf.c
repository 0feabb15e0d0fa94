// SPDX-License-Identifier: GPL-2.0-only
/* Hands an ELF file's CFI and code sections to the table compiler. */

#include "table/from_elf.h"

/* .eh_frame comes first: where both exist, it is the one that must be right at every address. */
static const char *const cfi_sections[] = { ".eh_frame", ".init.eh_frame", ".debug_frame" };

static int read_cfi(struct dwu_elf *elf, const Elf64_Shdr *section, struct dwu_cfi *cfi)
{
	struct dwu_bytes bytes;
	int err = dwu_elf_read(elf, section, &bytes) ?: dwu_elf_relocate(elf, section, &bytes);

	*cfi = (struct dwu_cfi){
		.bytes = bytes.data,
		.size = bytes.size,
		.address = section->sh_addr,
		.is_eh_frame = strstr(dwu_section_name(elf, section), "eh_frame"),
	};
	return err;
}

static int compile(struct dwu_elf *elf, struct dwu_table_input *input, struct dwu_table **table)
{
	struct dwu_span *spans = dwu_alloc(elf->nr_sections, sizeof(*spans));
	const Elf64_Shdr *section;
	int err;

	if (!spans)
		return dwu_out_of_memory(elf->error);
	input->spans = spans;
	for (section = elf->sections; section < elf->sections + elf->nr_sections; section++)
		if (dwu_section_is_code(section))
			spans[input->nr_spans++] = (struct dwu_span){
				.start = section->sh_addr,
				.size = section->sh_size,
			};
	err = dwu_table_compile(input, table, elf->error);
	kvfree(spans);
	return err;
}

int dwu_table_from_elf(struct dwu_elf *elf, struct dwu_table **table)
{
	struct dwu_cfi cfi[ARRAY_SIZE(cfi_sections)];
	struct dwu_table_input input = { .sections = cfi };
	unsigned int i;
	int err = 0;

	for (i = 0; i < ARRAY_SIZE(cfi_sections) && !err; i++) {
		const Elf64_Shdr *section = dwu_elf_find(elf, cfi_sections[i]);

		if (section)
			err = read_cfi(elf, section, &cfi[input.nr_sections++]);
	}
	if (!input.nr_sections)
		return dwu_fail(elf->error, -ENODATA, "it has no .debug_frame or .eh_frame");
	err = err ?: compile(elf, &input, table);
	for (i = 0; i < input.nr_sections; i++)
		kvfree(cfi[i].bytes);
	return err;
}
