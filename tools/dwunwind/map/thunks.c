// SPDX-License-Identifier: GPL-2.0-only
/* Finds the jumps to clang's retpoline in x86 code: by relocation, or else by their bytes. */

#include "tools/dwunwind/map/thunks.h"

#define THUNK		"__x86_indirect_thunk_r11"
#define CALL_RELATIVE	0xe8

/* Return the bytes of @section where they lie, or none. */
static struct dwu_cursor bytes_of(struct dwu_image *image, const Elf64_Shdr *section)
{
	size_t number = section - image->elf.sections;
	Elf_Data *data = elf_rawdata(elf_getscn(image->handle, number), NULL);

	return data && data->d_buf ? dwu_cursor(data->d_buf, data->d_size) : (struct dwu_cursor){};
}

/* The four bytes at @offset of @code lead to the thunk. */
static void note_operand(struct dwu_thunk_jumps *jumps, const Elf64_Shdr *section,
			 struct dwu_cursor code, u64 offset)
{
	if (offset - 1 >= dwu_left(&code) || code.pos[offset - 1] != CALL_RELATIVE)
		*dwu_append(&jumps->addresses) = section->sh_addr + offset;
}

static void scan_code(struct dwu_thunk_jumps *jumps, struct dwu_image *image,
		      const Elf64_Shdr *section, u64 thunk)
{
	struct dwu_cursor code = bytes_of(image, section);
	u64 end;

	jumps->anywhere |= dwu_left(&code) != section->sh_size;
	for (end = sizeof(u32); end <= dwu_left(&code); end++)
		if (get_unaligned_le32(code.pos + end - sizeof(u32)) ==
		    (u32)(thunk - section->sh_addr - end))
			note_operand(jumps, section, code, end - sizeof(u32));
}

static void scan_relocations(struct dwu_thunk_jumps *jumps, struct dwu_image *image,
			     const Elf64_Shdr *section, size_t thunk)
{
	const Elf64_Shdr *target = &image->elf.sections[section->sh_info];
	struct dwu_cursor entries = bytes_of(image, section);

	while (dwu_left(&entries)) {
		u64 offset = dwu_u64(&entries), info = dwu_u64(&entries);

		dwu_take(&entries, sizeof(Elf64_Sxword));
		if (ELF64_R_SYM(info) == thunk)
			note_operand(jumps, target, bytes_of(image, target), offset);
	}
}

/* Return its number among the symbols, or 0. */
static size_t find_thunk(const struct dwu_symbols *symbols)
{
	const Elf64_Sym *all = symbols->table.data;
	size_t i;

	for (i = 1; i < dwu_nr_symbols(symbols); i++)
		if (!strcmp(dwu_string_at(&symbols->names, all[i].st_name), THUNK))
			return i;
	return 0;
}

static int by_value(const void *left, const void *right)
{
	return dwu_order(*(const u64 *)left, *(const u64 *)right);
}

void dwu_thunk_jumps_find(struct dwu_thunk_jumps *jumps, struct dwu_image *image)
{
	const struct dwu_elf *elf = &image->elf;
	const Elf64_Shdr *section = elf->sections, *end = section + elf->nr_sections;
	const Elf64_Sym *symbols = elf->symbols.table.data;
	size_t thunk = find_thunk(&elf->symbols);
	bool has_relocations = false;

	for (; thunk && section < end; section++) {
		if (!elf->relocatable && dwu_section_is_code(section)) {
			scan_code(jumps, image, section, symbols[thunk].st_value);
		} else if (elf->relocatable && section->sh_type == SHT_RELA &&
			   section->sh_info < elf->nr_sections &&
			   dwu_section_is_code(&elf->sections[section->sh_info])) {
			scan_relocations(jumps, image, section, thunk);
			has_relocations = true;
		}
	}
	jumps->anywhere |= thunk && elf->relocatable && !has_relocations;
	dwu_sort(&jumps->addresses, by_value);
}

static int follows(const void *key, const void *element)
{
	return by_value(element, key) > 0;
}

bool dwu_may_jump_to_thunk(const struct dwu_thunk_jumps *jumps, Dwarf_Die *function)
{
	Dwarf_Addr base, low, high;
	ptrdiff_t next = 0;

	while ((next = dwarf_ranges(function, next, &base, &low, &high)) > 0) {
		const u64 *last = dwu_last_up_to(&high, jumps->addresses.at, jumps->addresses.count,
						 sizeof(*last), follows);

		if (last && *last >= low)
			return true;
	}
	return jumps->anywhere;
}
