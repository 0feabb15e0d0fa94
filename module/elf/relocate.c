// SPDX-License-Identifier: GPL-2.0-only
/* Applies a module's relocations to its CFI. Without them, every FDE names address 0 and CIE 0. */

#include "elf/elf.h"

static const struct dwu_relocation_type *find_type(const struct dwu_abi *abi, u32 number)
{
	const struct dwu_relocation_type *type;

	for (type = abi->relocations; type->size; type++)
		if (type->type == number)
			return type;
	return NULL;
}

static int apply(struct dwu_elf *elf, const Elf64_Rela *relocation, u64 section_address,
		 struct dwu_bytes *bytes)
{
	u32 number = ELF64_R_TYPE(relocation->r_info), symbol = ELF64_R_SYM(relocation->r_info);
	const struct dwu_relocation_type *type = find_type(elf->abi, number);
	const Elf64_Sym *symbols = elf->symbols.table.data;
	u64 offset = relocation->r_offset, value;

	if (!number)
		return 0;
	if (!type)
		return dwu_fail(elf->error, -EINVAL, "its CFI has a relocation of unknown type %u",
				number);
	if (symbol >= dwu_nr_symbols(&elf->symbols) || offset > bytes->size ||
	    type->size > bytes->size - offset)
		return dwu_fail(elf->error, -EINVAL, "a relocation of its CFI is damaged");

	value = symbols[symbol].st_value + relocation->r_addend;
	if (type->pc_relative)
		value -= section_address + offset;
	if (type->size == sizeof(u64))
		put_unaligned_le64(value, bytes->data + offset);
	else if ((s64)value == (s32)value)
		put_unaligned_le32(value, bytes->data + offset);
	else
		return dwu_fail(elf->error, -EINVAL, "a relocation of its CFI overflows");
	return 0;
}

static const Elf64_Shdr *relocations_of(const struct dwu_elf *elf, const Elf64_Shdr *target)
{
	const Elf64_Shdr *section;

	for (section = elf->sections; section < elf->sections + elf->nr_sections; section++)
		if (section->sh_type == SHT_RELA && section->sh_info == target - elf->sections)
			return section;
	return NULL;
}

int dwu_elf_relocate(struct dwu_elf *elf, const Elf64_Shdr *section, struct dwu_bytes *bytes)
{
	const Elf64_Shdr *source = elf->relocatable ? relocations_of(elf, section) : NULL;
	struct dwu_bytes relocations = {};
	size_t i;
	int err;

	if (!source)
		return 0;
	err = dwu_elf_load_symbols(elf) ?: dwu_elf_read(elf, source, &relocations);
	for (i = 0; !err && i < relocations.size / sizeof(Elf64_Rela); i++)
		err = apply(elf, (const Elf64_Rela *)relocations.data + i, section->sh_addr, bytes);
	kvfree(relocations.data);
	return err;
}
