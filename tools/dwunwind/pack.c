// SPDX-License-Identifier: GPL-2.0-only
/*
 * The original's sections keep their numbers, so symbols need no renumbering.
 * The headers come first, so that a pack that is cut short is still known as one.
 */

#include <dirent.h>
#include <time.h>
#include <unistd.h>

#include "elf/landmarks.h"
#include "source/pack.h"
#include "tools/dwunwind/pack.h"

#define SYMBOLS_PER_SECTION	4
#define KEPT_FLAGS		(SHF_ALLOC | SHF_EXECINSTR | SHF_WRITE)
#define SECTION_ALIGNMENT	8
#define UNFINISHED		".unfinished-"
/* In seconds. Nobody is still writing a file that is older. */
#define LONGEST_WRITE		600

/* Until the end, sh_offset is relative to @contents. */
struct pack {
	DWU_DECLARE_ARRAY(Elf64_Shdr, sections);
	struct dwu_draft names;
	struct dwu_draft contents;
	struct dwu_draft symbols;
	struct dwu_draft symbol_names;
};

static u32 add_name(struct dwu_draft *names, const char *name)
{
	u32 offset = names->bytes.count;

	dwu_put_string(names, name);
	return offset;
}

static void pad(struct dwu_draft *draft, size_t alignment)
{
	while (draft->bytes.count % alignment)
		dwu_put_u8(draft, 0);
}

static void fill(struct pack *pack, Elf64_Shdr *section, u32 type, const void *bytes, size_t size)
{
	pad(&pack->contents, SECTION_ALIGNMENT);
	section->sh_type = type;
	section->sh_offset = pack->contents.bytes.count;
	section->sh_size = size;
	section->sh_addralign = 1;
	dwu_put_bytes(&pack->contents, bytes, size);
}

static Elf64_Shdr *add_section(struct pack *pack, const char *name)
{
	Elf64_Shdr *section = dwu_append(&pack->sections);

	*section = (Elf64_Shdr){ .sh_name = add_name(&pack->names, name) };
	return section;
}

static Elf64_Shdr *add_draft(struct pack *pack, const char *name, u32 type,
			     const struct dwu_draft *draft)
{
	Elf64_Shdr *section = add_section(pack, name);

	fill(pack, section, type, draft->bytes.at, draft->bytes.count);
	return section;
}

static void add_layout(struct pack *pack, const struct dwu_elf *elf)
{
	const Elf64_Shdr *original;

	for (original = elf->sections; original < elf->sections + elf->nr_sections; original++) {
		bool loaded = original->sh_flags & SHF_ALLOC;
		Elf64_Shdr *section =
			add_section(pack, loaded ? dwu_section_name(elf, original) : "");

		if (loaded) {
			section->sh_type = SHT_NOBITS;
			section->sh_flags = original->sh_flags & KEPT_FLAGS;
			section->sh_addr = original->sh_addr;
			section->sh_size = original->sh_size;
		}
	}
}

static void add_build_id(struct pack *pack, const struct dwu_build_id *id)
{
	Elf64_Nhdr header = { sizeof(ELF_NOTE_GNU), id->size, NT_GNU_BUILD_ID };
	struct dwu_draft note = {};

	dwu_put_bytes(&note, &header, sizeof(header));
	dwu_put_string(&note, ELF_NOTE_GNU);
	dwu_put_bytes(&note, id->bytes, id->size);
	pad(&note, sizeof(u32));
	add_draft(pack, ".note.dwu.build-id", SHT_NOTE, &note)->sh_addralign = sizeof(u32);
	dwu_draft_free(&note);
}

/* A separate debug file has only a placeholder for CFI that is loaded with the code. */
static int add_cfi(struct pack *pack, struct dwu_image *image, struct dwu_image *stripped)
{
	static const char *const names[] = { ".eh_frame", ".init.eh_frame", ".debug_frame" };
	int err = 0, found = 0;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(names) && !err; i++) {
		struct dwu_image *from = dwu_elf_find(&image->elf, names[i]) ? image : stripped;
		const Elf64_Shdr *original = from ? dwu_elf_find(&from->elf, names[i]) : NULL;
		struct dwu_bytes bytes = {};
		Elf64_Shdr *section;

		if (!original)
			continue;
		err = dwu_elf_read(&from->elf, original, &bytes) ?:
		      dwu_elf_relocate(&from->elf, original, &bytes);
		if (err)
			image->error = from->error;
		section = add_section(pack, names[i]);
		section->sh_addr = original->sh_addr;
		fill(pack, section, SHT_PROGBITS, bytes.data, bytes.size);
		free(bytes.data);
		found++;
	}
	return found ? err : dwu_fail(&image->error, -ENODATA,
				      "it has no CFI; name the file that is loaded as well");
}

static bool is_unique(const struct dwu_symbol_index *index, const struct dwu_symbol *symbol)
{
	return (symbol == index->named.at || strcmp(symbol[-1].name, symbol->name)) &&
	       (symbol + 1 == index->named.at + index->named.count ||
		strcmp(symbol[1].name, symbol->name));
}

/* The module finds where each section was loaded by these, and KASLR's slide by the named ones. */
static void add_symbols(struct pack *pack, const struct dwu_map *map)
{
	u8 *taken = dwu_must(calloc(map->image->elf.nr_sections, 1));
	Elf64_Sym entry = {};
	Elf64_Shdr *table;

	dwu_put_bytes(&pack->symbols, &entry, sizeof(entry));
	add_name(&pack->symbol_names, "");
	dwu_for_each(symbol, &map->symbols->named) {
		bool wanted = dwu_landmark_number(symbol->name) >= 0;

		entry = *symbol->elf;
		if (!wanted && (!entry.st_size || taken[entry.st_shndx] >= SYMBOLS_PER_SECTION ||
				!map->image->elf.relocatable || !is_unique(map->symbols, symbol) ||
				!pack->sections.at[entry.st_shndx].sh_type))
			continue;
		taken[entry.st_shndx]++;
		entry.st_name = add_name(&pack->symbol_names, symbol->name);
		entry.st_info = ELF64_ST_INFO(STB_GLOBAL, ELF64_ST_TYPE(entry.st_info));
		dwu_put_bytes(&pack->symbols, &entry, sizeof(entry));
	}
	free(taken);

	table = add_draft(pack, ".symtab", SHT_SYMTAB, &pack->symbols);
	table->sh_entsize = sizeof(entry);
	table->sh_info = 1;
	table->sh_link = pack->sections.count;
	add_draft(pack, ".strtab", SHT_STRTAB, &pack->symbol_names);
}

/* Add the last two sections, and put the headers in front of everything. */
static void seal(struct pack *pack, const struct dwu_map *map, struct dwu_draft *file)
{
	struct dwu_seal seal = {
		DWU_PACK_MAGIC, DWU_PACK_VERSION, map->gap ? DWU_PACK_INCOMPLETE : 0
	};
	Elf64_Ehdr header = {
		.e_ident = {
			ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT
		},
		.e_type = ET_EXEC,
		.e_machine = map->image->elf.abi->machine,
		.e_version = EV_CURRENT,
		.e_shoff = sizeof(header),
		.e_ehsize = sizeof(header),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = pack->sections.count + 2,
		.e_shstrndx = pack->sections.count + 1,
	};
	size_t seal_index = pack->sections.count, sealed;

	add_section(pack, DWU_SEAL_SECTION);
	add_draft(pack, ".shstrtab", SHT_STRTAB, &pack->names);
	fill(pack, &pack->sections.at[seal_index], SHT_PROGBITS, &seal, sizeof(seal));
	dwu_for_each(section, &pack->sections)
		if (section->sh_type)
			section->sh_offset += sizeof(header) + header.e_shnum * sizeof(*section);

	dwu_put_bytes(file, &header, sizeof(header));
	dwu_put_bytes(file, pack->sections.at, header.e_shnum * sizeof(Elf64_Shdr));
	dwu_put_draft(file, &pack->contents);
	sealed = file->bytes.count - sizeof(seal.crc);
	put_unaligned_le32(crc32_z(0, file->bytes.at, sealed), file->bytes.at + sealed);
}

/* No fsync: a pack torn by a power cut fails its checksum, and is made again. */
static int replace_file(const char *path, const struct dwu_draft *file, struct dwu_error *error)
{
	char *temporary = dwu_format("%s" UNFINISHED "XXXXXX", path);
	int fd = mkstemp(temporary), err = 0;
	FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");
	bool written = stream && !fchmod(fd, 0644) &&
		       fwrite(file->bytes.at, file->bytes.count, 1, stream) == 1;

	if (!stream || fclose(stream) || !written || rename(temporary, path)) {
		err = dwu_fail(error, -EIO, "its pack cannot be written: %m; try another --output");
		if (fd >= 0)
			unlink(temporary);
	}
	free(temporary);
	return err;
}

int dwu_pack_write(const char *path, const struct dwu_map *map, struct dwu_image *stripped)
{
	struct dwu_draft file = {};
	struct pack pack = {};
	enum dwu_part part;
	int err;

	add_layout(&pack, &map->image->elf);
	add_build_id(&pack, &map->image->id);
	add_symbols(&pack, map);
	err = add_cfi(&pack, map->image, stripped);
	if (!err) {
		for (part = 0; part < DWU_NR_PARTS; part++)
			add_draft(&pack, dwu_part_name(part), SHT_PROGBITS, &map->parts[part]);
		seal(&pack, map, &file);
		err = replace_file(path, &file, &map->image->error);
	}
	free(pack.sections.at);
	dwu_draft_free(&pack.names);
	dwu_draft_free(&pack.contents);
	dwu_draft_free(&pack.symbols);
	dwu_draft_free(&pack.symbol_names);
	dwu_draft_free(&file);
	return err;
}

bool dwu_pack_is_current(const char *path, const struct dwu_build_id *id)
{
	struct dwu_image pack;
	struct dwu_seal seal;
	bool current = !dwu_image_open(&pack, path) && dwu_build_id_equal(&pack.id, id) &&
		       !dwu_image_is_world_writable(&pack) && !dwu_pack_verify(&pack.elf, &seal) &&
		       !(seal.flags & DWU_PACK_INCOMPLETE);

	dwu_image_close(&pack);
	return current;
}

void dwu_packs_remove_unfinished(const char *folder)
{
	DIR *listing = opendir(folder);
	const struct dirent *entry;
	struct stat status;

	if (!listing)
		return;
	while ((entry = readdir(listing)))
		if (strstr(entry->d_name, ".pack" UNFINISHED) &&
		    !fstatat(dirfd(listing), entry->d_name, &status, 0) &&
		    status.st_mtime < time(NULL) - LONGEST_WRITE)
			unlinkat(dirfd(listing), entry->d_name, 0);
	closedir(listing);
}

char *dwu_pack_path(const char *folder, const struct dwu_build_id *id)
{
	char *name = dwu_build_id_text(id), *path = dwu_format("%s/%s.pack", folder, name);

	free(name);
	return path;
}
