/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the needed parts of a 64-bit little-endian ELF file, trusting none of it. */
#ifndef DWU_ELF_H
#define DWU_ELF_H

#include "dwarf/abi.h"
#include "dwarf/cursor.h"
#include "error.h"

/* Both as stored and inflated. */
#define DWU_MAX_SECTION_BYTES	BIT(30)
#define DWU_MAX_BUILD_ID	64

enum dwu_compression {
	DWU_ZLIB = 1,
	DWU_ZSTD,
};

/**
 * struct dwu_file - where the bytes come from
 * @size: how many there are
 * @read: fetch exactly @size bytes; return 0 or a negative errno
 * @inflate: if set, fill exactly @size bytes from @packed; return the same, with
 *	-EOPNOTSUPP for a method that is not available
 * @largest_part: if set, a lower limit than DWU_MAX_SECTION_BYTES
 */
struct dwu_file {
	u64 size;
	int (*read)(const struct dwu_file *file, u64 offset, void *to, size_t size);
	int (*inflate)(enum dwu_compression method, struct dwu_cursor packed, void *to,
		       size_t size);
	u32 largest_part;
};

/* For kvfree(). A NUL follows the last byte, so a string in it always ends. */
struct dwu_bytes {
	void *data;
	size_t size;
};

struct dwu_symbols {
	struct dwu_bytes table;
	struct dwu_bytes names;
};

struct dwu_build_id {
	u8 size;
	u8 bytes[DWU_MAX_BUILD_ID];
};

/*
 * A relocatable file has no addresses, so its allocated sections are given
 * some. After that, sh_addr and st_value are link addresses in any file.
 */
struct dwu_elf {
	const struct dwu_file *file;
	const struct dwu_abi *abi;
	struct dwu_error *error;
	Elf64_Ehdr header;
	bool relocatable;
	u32 nr_sections;
	Elf64_Shdr *sections;
	struct dwu_bytes section_names;
	struct dwu_symbols symbols;
};

/* All of these return 0, or a negative errno with @error filled in. Close after any open. */
int dwu_elf_open(struct dwu_elf *elf, const struct dwu_file *file, const struct dwu_abi *abi,
		 struct dwu_error *error);
void dwu_elf_close(struct dwu_elf *elf);

int dwu_elf_read_at(struct dwu_elf *elf, u64 offset, u64 size, struct dwu_bytes *bytes);

/* Read and inflate @section, an element of @elf->sections. */
int dwu_elf_read(struct dwu_elf *elf, const Elf64_Shdr *section, struct dwu_bytes *bytes);
int dwu_elf_relocate(struct dwu_elf *elf, const Elf64_Shdr *section, struct dwu_bytes *bytes);

/* Fill in the empty @symbols from @section, which may be NULL. */
int dwu_elf_read_symbols(struct dwu_elf *elf, const Elf64_Shdr *section,
			 struct dwu_symbols *symbols);

/* Fill in @elf->symbols from .symtab, unless that is done. */
int dwu_elf_load_symbols(struct dwu_elf *elf);
/* The same for vmlinux, whose table is large: one entry, or zeros, for each of dwu_landmarks[]. */
int dwu_elf_load_landmarks(struct dwu_elf *elf);
void dwu_symbols_free(struct dwu_symbols *symbols);

int dwu_elf_build_id(struct dwu_elf *elf, struct dwu_build_id *id);
bool dwu_notes_build_id(struct dwu_cursor notes, struct dwu_build_id *id);

/* Return the section called @name if it has contents in the file, or NULL. */
const Elf64_Shdr *dwu_elf_find(const struct dwu_elf *elf, const char *name);

static inline const char *dwu_string_at(const struct dwu_bytes *strings, u64 offset)
{
	return offset < strings->size ? (const char *)strings->data + offset : "";
}

static inline const char *dwu_section_name(const struct dwu_elf *elf, const Elf64_Shdr *section)
{
	return dwu_string_at(&elf->section_names, section->sh_name);
}

static inline bool dwu_section_is_code(const Elf64_Shdr *section)
{
	return (section->sh_flags & SHF_ALLOC) && (section->sh_flags & SHF_EXECINSTR);
}

static inline size_t dwu_nr_symbols(const struct dwu_symbols *symbols)
{
	return symbols->table.size / sizeof(Elf64_Sym);
}

static inline bool dwu_build_id_equal(const struct dwu_build_id *a, const struct dwu_build_id *b)
{
	return a->size == b->size && !memcmp(a->bytes, b->bytes, a->size);
}

#endif /* DWU_ELF_H */
