// SPDX-License-Identifier: GPL-2.0-only
/*
 * cfi-oracle FILE [REFERENCE]
 *
 * Compiles FILE's table as the module would, and compares it with libdw at
 * every byte of code. libdw reads REFERENCE, if given: a twin of FILE with the
 * same code sections, in a form that libdw understands.
 */

#include <elfutils/libdwfl.h>
#include <err.h>
#include <fcntl.h>
#include <zlib.h>
#include <zstd.h>

#include "compare.h"
#include "kunit/memory_file.h"
#include "table/from_elf.h"

#define MISMATCHES_SHOWN 10

struct oracle {
	struct dwu_elf elf;
	struct dwu_table *table;
	Elf *reference;
	Dwarf_CFI *cfi[2];
	u64 rows;
	u64 bytes_without_cfi;
	u64 mismatches;
};

static int inflate_stream(enum dwu_compression method, struct dwu_cursor packed, void *to,
			  size_t size)
{
	uLongf done = size;

	if (method == DWU_ZSTD)
		done = ZSTD_decompress(to, size, packed.pos, dwu_left(&packed));
	else if (uncompress(to, &done, packed.pos, dwu_left(&packed)) != Z_OK)
		return -EINVAL;
	return done == size ? 0 : -EINVAL;
}

static void compile_ours(struct oracle *oracle, const char *path)
{
	Elf *mapped = elf_begin(open(path, O_RDONLY), ELF_C_READ_MMAP, NULL);
	static struct dwu_memory_file memory;
	static struct dwu_error error;
	const Elf64_Ehdr *header;
	size_t size;

	header = (const Elf64_Ehdr *)elf_rawfile(mapped, &size);
	if (!header || size < sizeof(*header))
		errx(2, "%s: cannot be read", path);
	memory = dwu_memory_file(header, size);
	memory.file.inflate = inflate_stream;
	if (dwu_elf_open(&oracle->elf, &memory.file,
			 header->e_machine == EM_AARCH64 ? &dwu_abi_arm64 : &dwu_abi_x86_64,
			 &error) ||
	    dwu_table_from_elf(&oracle->elf, &oracle->table))
		errx(2, "%s: %s", path, error.text);
}

static int no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			 const char *file, const char *link, GElf_Word crc, char **found)
{
	return -1;
}

static void open_reference(struct oracle *oracle, const char *path)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = no_debug_file,
		.section_address = dwfl_offline_section_address,
	};
	Dwfl *session = dwfl_begin(&callbacks);
	Dwfl_Module *module = dwfl_report_offline(session, "", path, -1);
	Dwarf_Addr bias;

	if (!module || dwfl_report_end(session, NULL, NULL))
		errx(2, "%s: %s", path, dwfl_errmsg(-1));
	oracle->reference = dwfl_module_getelf(module, &bias);
	oracle->cfi[0] = dwfl_module_eh_cfi(module, &bias);
	oracle->cfi[1] = dwfl_module_dwarf_cfi(module, &bias);
}

static Dwarf_Frame *reference_row(const struct oracle *oracle, u64 address)
{
	Dwarf_Frame *frame;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(oracle->cfi); i++)
		if (oracle->cfi[i] && !dwarf_cfi_addrframe(oracle->cfi[i], address, &frame))
			return frame;
	return NULL;
}

/* Check libdw's row at @offset of @section, which it has at @base. Return where the row ends. */
static u64 check_row(struct oracle *oracle, const Elf64_Shdr *section, u64 base, u64 offset)
{
	const struct dwu_rule *rule = dwu_table_lookup(oracle->table, section->sh_addr + offset);
	Dwarf_Frame *frame = reference_row(oracle, base + offset);
	const char *difference = dwu_rule_difference(oracle->elf.abi, rule, frame);
	Dwarf_Addr end = base + offset + 1;
	u64 inside;

	if (frame) {
		dwarf_frame_info(frame, NULL, &end, NULL);
		oracle->rows++;
	} else {
		oracle->bytes_without_cfi++;
	}
	free(frame);
	end = min_t(u64, end - base, section->sh_size);
	for (inside = offset + 1; inside < end && !difference; inside++)
		if (dwu_table_lookup(oracle->table, section->sh_addr + inside) != rule)
			difference = "our row ends early";
	if (difference && oracle->mismatches++ < MISMATCHES_SHOWN)
		printf("mismatch at %s+%#llx: %s\n", dwu_section_name(&oracle->elf, section),
		       offset, difference);
	return end;
}

static u64 reference_address(const struct oracle *oracle, const Elf64_Shdr *ours)
{
	const char *name = dwu_section_name(&oracle->elf, ours);
	Elf *elf = oracle->reference;
	Elf_Scn *section = NULL;
	size_t names;

	elf_getshdrstrndx(elf, &names);
	while ((section = elf_nextscn(elf, section))) {
		const Elf64_Shdr *theirs = elf64_getshdr(section);

		if (theirs->sh_size == ours->sh_size &&
		    !strcmp(elf_strptr(elf, names, theirs->sh_name), name))
			return theirs->sh_addr;
	}
	errx(2, "the reference has no twin of %s", name);
}

/* Each reader places a relocatable file's sections in its own way, so go by offset. */
static void check_section(struct oracle *oracle, const Elf64_Shdr *section)
{
	u64 base = reference_address(oracle, section), offset = 0;

	while (offset < section->sh_size)
		offset = check_row(oracle, section, base, offset);
}

int main(int argc, char **argv)
{
	static struct oracle oracle;
	u32 i;

	if (argc != 2 && argc != 3)
		errx(2, "usage: cfi-oracle FILE [REFERENCE]");
	elf_version(EV_CURRENT);
	compile_ours(&oracle, argv[1]);
	open_reference(&oracle, argv[argc - 1]);
	for (i = 0; i < oracle.elf.nr_sections; i++)
		if (dwu_section_is_code(&oracle.elf.sections[i]) && oracle.elf.sections[i].sh_size)
			check_section(&oracle, &oracle.elf.sections[i]);
	printf("libdw_rows=%llu bytes_without_cfi=%llu mismatches=%llu ", oracle.rows,
	       oracle.bytes_without_cfi, oracle.mismatches);
	printf("rows=%u rules=%u refused=%u table_bytes=%zu\n", oracle.table->nr_rows,
	       oracle.table->nr_rules, oracle.table->nr_refused, oracle.table->bytes);
	return !!oracle.mismatches;
}
