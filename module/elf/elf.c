// SPDX-License-Identifier: GPL-2.0-only
/* The header, sections and symbols of an ELF file. */

#include "elf/elf.h"
#include "elf/landmarks.h"

#define SECTION_COMPRESSED	0x800
#define COMPRESSION_HEADER	24
#define SYMBOL_PART		(4096 * sizeof(Elf64_Sym))

/* Above the offsets into debug sections, and low enough for 32-bit relocations. */
#define RELOCATABLE_BASE	0x40000000

static unsigned long largest_part(const struct dwu_elf *elf)
{
	return elf->file->largest_part ?: DWU_MAX_SECTION_BYTES;
}

int dwu_elf_read_at(struct dwu_elf *elf, u64 offset, u64 size, struct dwu_bytes *bytes)
{
	const struct dwu_file *file = elf->file;
	int err;

	*bytes = (struct dwu_bytes){};
	if (offset > file->size || size > file->size - offset)
		return dwu_fail(elf->error, -EINVAL, "it is cut short");
	if (size > largest_part(elf))
		return dwu_fail(elf->error, -E2BIG, "a section is larger than %lu MiB",
				largest_part(elf) >> 20);
	bytes->data = dwu_alloc(size + 1, 1);
	if (!bytes->data)
		return dwu_out_of_memory(elf->error);
	err = file->read(file, offset, bytes->data, size);
	if (err) {
		kvfree(bytes->data);
		bytes->data = NULL;
		return dwu_fail(elf->error, err, "reading it failed with error %d", err);
	}
	bytes->size = size;
	return 0;
}

static int inflate_section(struct dwu_elf *elf, const struct dwu_bytes *packed,
			   struct dwu_bytes *bytes)
{
	struct dwu_cursor stream = dwu_cursor(packed->data, packed->size);
	struct dwu_cursor header = dwu_split(&stream, COMPRESSION_HEADER);
	u32 method = dwu_u64(&header);
	u64 size = dwu_u64(&header);
	void *data;
	int err;

	if (method != DWU_ZLIB && method != DWU_ZSTD)
		return dwu_fail(elf->error, -EINVAL, "a section has an unknown compression");
	if (size > largest_part(elf))
		return dwu_fail(elf->error, -E2BIG, "a section inflates to more than %lu MiB",
				largest_part(elf) >> 20);
	data = dwu_alloc(size + 1, 1);
	if (!data)
		return dwu_out_of_memory(elf->error);
	err = elf->file->inflate(method, stream, data, size);
	if (!err) {
		*bytes = (struct dwu_bytes){ data, size };
		return 0;
	}
	kvfree(data);
	if (err == -ENOMEM)
		return dwu_out_of_memory(elf->error);
	return dwu_fail(elf->error, err, "a %s section %s", method == DWU_ZLIB ? "zlib" : "zstd",
			err == -EOPNOTSUPP ? "needs a decompressor that this kernel lacks" :
					     "does not inflate");
}

int dwu_elf_read(struct dwu_elf *elf, const Elf64_Shdr *section, struct dwu_bytes *bytes)
{
	struct dwu_bytes packed;
	int err;

	if (!(section->sh_flags & SECTION_COMPRESSED))
		return dwu_elf_read_at(elf, section->sh_offset, section->sh_size, bytes);
	*bytes = (struct dwu_bytes){};
	if (!elf->file->inflate)
		return dwu_fail(elf->error, -EOPNOTSUPP, "a section is compressed");
	err = dwu_elf_read_at(elf, section->sh_offset, section->sh_size, &packed) ?:
	      inflate_section(elf, &packed, bytes);
	kvfree(packed.data);
	return err;
}

static void assign_addresses(struct dwu_elf *elf)
{
	u64 next = RELOCATABLE_BASE;
	u32 i;

	for (i = 0; i < elf->nr_sections; i++) {
		Elf64_Shdr *section = &elf->sections[i];

		section->sh_addr = 0;
		if (section->sh_flags & SHF_ALLOC) {
			section->sh_addr = next;
			/* The gap keeps an address at a section's end out of the next one. */
			next = ALIGN(next + section->sh_size + 1, 16);
		}
	}
}

static int check_header(struct dwu_elf *elf, const Elf64_Ehdr *header)
{
	if (memcmp(header->e_ident, ELFMAG, SELFMAG))
		return dwu_fail(elf->error, -ENOEXEC, "it is not an ELF file");
	if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB ||
	    header->e_machine != elf->abi->machine)
		return dwu_fail(elf->error, -ENOEXEC, "it is for another architecture");
	if (header->e_shentsize != sizeof(Elf64_Shdr) || header->e_shstrndx >= header->e_shnum)
		return dwu_fail(elf->error, -EINVAL, "its section headers are missing or damaged");
	return 0;
}

int dwu_elf_open(struct dwu_elf *elf, const struct dwu_file *file, const struct dwu_abi *abi,
		 struct dwu_error *error)
{
	struct dwu_bytes bytes;
	Elf64_Ehdr header;
	int err;

	*elf = (struct dwu_elf){ .file = file, .abi = abi, .error = error };
	err = dwu_elf_read_at(elf, 0, sizeof(header), &bytes);
	if (err)
		return err;
	memcpy(&header, bytes.data, sizeof(header));
	kvfree(bytes.data);
	elf->header = header;

	err = check_header(elf, &header) ?:
	      dwu_elf_read_at(elf, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr), &bytes);
	if (err)
		return err;
	elf->sections = bytes.data;
	elf->nr_sections = header.e_shnum;
	elf->relocatable = header.e_type == ET_REL;
	if (elf->relocatable)
		assign_addresses(elf);
	return dwu_elf_read(elf, &elf->sections[header.e_shstrndx], &elf->section_names);
}

void dwu_elf_close(struct dwu_elf *elf)
{
	dwu_symbols_free(&elf->symbols);
	kvfree(elf->section_names.data);
	kvfree(elf->sections);
}

const Elf64_Shdr *dwu_elf_find(const struct dwu_elf *elf, const char *name)
{
	u32 i;

	for (i = 0; i < elf->nr_sections; i++) {
		const Elf64_Shdr *section = &elf->sections[i];

		if (section->sh_type != SHT_NOBITS && section->sh_size &&
		    !strcmp(dwu_section_name(elf, section), name))
			return section;
	}
	return NULL;
}

static int read_names(struct dwu_elf *elf, const Elf64_Shdr *table, struct dwu_bytes *names)
{
	if (!table || table->sh_link >= elf->nr_sections)
		return dwu_fail(elf->error, -ENODATA, "it has no symbol table");
	return dwu_elf_read(elf, &elf->sections[table->sh_link], names);
}

int dwu_elf_read_symbols(struct dwu_elf *elf, const Elf64_Shdr *section,
			 struct dwu_symbols *symbols)
{
	int err;

	err = read_names(elf, section, &symbols->names) ?:
	      dwu_elf_read(elf, section, &symbols->table);
	if (err)
		dwu_symbols_free(symbols);
	return err;
}

int dwu_elf_load_landmarks(struct dwu_elf *elf)
{
	const Elf64_Shdr *section = dwu_elf_find(elf, ".symtab");
	Elf64_Sym *kept = dwu_alloc(ARRAY_SIZE(dwu_landmarks), sizeof(*kept));
	struct dwu_symbols *symbols = &elf->symbols;
	struct dwu_bytes part = {};
	u64 done;
	int err;

	dwu_symbols_free(symbols);
	symbols->table = (struct dwu_bytes){ kept, ARRAY_SIZE(dwu_landmarks) * sizeof(*kept) };
	err = kept ? read_names(elf, section, &symbols->names) : dwu_out_of_memory(elf->error);
	for (done = 0; !err && done < section->sh_size; done += SYMBOL_PART) {
		const Elf64_Sym *symbol;

		err = dwu_elf_read_at(elf, section->sh_offset + done,
				      min_t(u64, section->sh_size - done, SYMBOL_PART), &part);
		for (symbol = part.data; part.size >= sizeof(*symbol); symbol++) {
			const char *name = dwu_string_at(&symbols->names, symbol->st_name);
			int number = symbol->st_size ? dwu_landmark_number(name) : -1;

			if (number >= 0)
				kept[number] = *symbol;
			part.size -= sizeof(*symbol);
		}
		kvfree(part.data);
	}
	return err;
}

int dwu_elf_load_symbols(struct dwu_elf *elf)
{
	const Elf64_Shdr *section = dwu_elf_find(elf, ".symtab");
	struct dwu_symbols *symbols = &elf->symbols;
	Elf64_Sym *all;
	size_t i;
	int err;

	if (symbols->names.data)
		return 0;
	err = dwu_elf_read_symbols(elf, section, symbols);
	if (err)
		return err;
	all = symbols->table.data;
	for (i = 0; elf->relocatable && i < dwu_nr_symbols(symbols); i++)
		if (all[i].st_shndx < elf->nr_sections)
			all[i].st_value += elf->sections[all[i].st_shndx].sh_addr;
	return 0;
}

void dwu_symbols_free(struct dwu_symbols *symbols)
{
	kvfree(symbols->table.data);
	kvfree(symbols->names.data);
	*symbols = (struct dwu_symbols){};
}
