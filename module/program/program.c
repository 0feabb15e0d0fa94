// SPDX-License-Identifier: GPL-2.0-only
/* Reads a program's file. What is damaged or too large is left out, and the rest is used. */

#include "program/program.h"

#define SEGMENT_EH_FRAME	0x6474e550
#define HEADER_VERSION		1
#define TABLE_ENCODING		(DWU_PE_DATA_RELATIVE | DWU_PE_S32)

static const Elf64_Phdr *segment_at(const struct dwu_program *program, size_t index)
{
	const Elf64_Phdr *segments = program->segments.data;

	return index < program->segments.size / sizeof(*segments) ? &segments[index] : NULL;
}

static void read_cfi(struct dwu_elf *elf, u64 offset, u64 size, u64 address, struct dwu_cfi *cfi)
{
	struct dwu_bytes bytes;

	dwu_elf_read_at(elf, offset, size, &bytes);
	*cfi = (struct dwu_cfi){ bytes.data, bytes.size, address, true };
}

/* Read .eh_frame_hdr (LSB Core, "Exception Frames"). Return where .eh_frame is, or 0. */
static u64 read_header(struct dwu_program *program, struct dwu_elf *elf)
{
	u8 version, pointer_encoding, count_encoding, table_encoding;
	struct dwu_cfi *header = &program->header;
	const Elf64_Phdr *segment;
	unsigned int i;
	struct dwu_cursor cursor;
	u64 address, count;

	for (i = 0; (segment = segment_at(program, i)); i++) {
		if (segment->p_type != SEGMENT_EH_FRAME)
			continue;
		read_cfi(elf, segment->p_offset, segment->p_filesz, segment->p_vaddr, header);
		break;
	}
	if (!header->bytes)
		return 0;
	cursor = dwu_cursor(header->bytes, header->size);
	version = dwu_u8(&cursor);
	pointer_encoding = dwu_u8(&cursor);
	count_encoding = dwu_u8(&cursor);
	table_encoding = dwu_u8(&cursor);
	address = dwu_pointer(header, &cursor, pointer_encoding);
	if (version != HEADER_VERSION || cursor.failed)
		return 0;
	count = dwu_pointer(header, &cursor, count_encoding);
	if (table_encoding == TABLE_ENCODING && count <= dwu_left(&cursor) / sizeof(u64)) {
		program->table = cursor.pos;
		program->table_size = count;
	}
	return address;
}

/* Without section headers, .eh_frame is known only to end before its segment does. */
static void read_to_terminator(struct dwu_program *program, struct dwu_elf *elf, u64 address)
{
	const Elf64_Phdr *segment;
	unsigned int i;
	struct dwu_entry entry;
	u64 offset = 0;

	for (i = 0; (segment = segment_at(program, i)); i++) {
		u64 before = address - segment->p_vaddr;

		if (segment->p_type != PT_LOAD || before >= segment->p_filesz)
			continue;
		read_cfi(elf, segment->p_offset + before,
			 min_t(u64, segment->p_filesz - before, DWU_MAX_PROGRAM_PART), address,
			 &program->cfi);
		break;
	}
	while (offset < program->cfi.size && !dwu_entry_parse(&program->cfi, offset, &entry) &&
	       entry.kind != DWU_ENTRY_PADDING)
		offset = entry.next;
	program->cfi.size = offset;
}

static void load_cfi(struct dwu_program *program, struct dwu_elf *elf)
{
	struct dwu_table_input input = { .sections = &program->cfi, .nr_sections = 1 };
	const Elf64_Shdr *section = dwu_elf_find(elf, ".eh_frame");
	u64 address = read_header(program, elf);

	if (section && (!address || address == section->sh_addr))
		read_cfi(elf, section->sh_offset, section->sh_size, section->sh_addr,
			 &program->cfi);
	else if (address)
		read_to_terminator(program, elf, address);
	if (!program->cfi.size)
		program->table_size = 0;
	else if (!program->table_size && program->cfi.size <= DWU_MAX_UNSORTED_CFI &&
		 dwu_functions_index(&program->functions, &input, elf->error))
		program->functions.count = 0;
}

static bool load_symbols(struct dwu_program *program, struct dwu_elf *elf, const char *name)
{
	return !dwu_elf_read_symbols(elf, dwu_elf_find(elf, name), &program->symbols);
}

void dwu_program_load(struct dwu_program *program, struct dwu_file *file,
		      const struct dwu_abi *abi)
{
	struct dwu_error ignored;
	struct dwu_elf elf;

	program->abi = abi;
	file->largest_part = DWU_MAX_PROGRAM_PART;
	file->inflate = NULL;
	/* A program runs without section headers, so any other failure leaves something to use. */
	if (dwu_elf_open(&elf, file, abi, &ignored) != -ENOEXEC &&
	    elf.header.e_phentsize == sizeof(Elf64_Phdr)) {
		dwu_elf_read_at(&elf, elf.header.e_phoff,
				min_t(u64, elf.header.e_phnum, U8_MAX) * sizeof(Elf64_Phdr),
				&program->segments);
		load_cfi(program, &elf);
		if (!load_symbols(program, &elf, ".symtab"))
			load_symbols(program, &elf, ".dynsym");
	}
	dwu_elf_close(&elf);
}

void dwu_program_free(struct dwu_program *program)
{
	kvfree(program->segments.data);
	kvfree(program->cfi.bytes);
	kvfree(program->header.bytes);
	kvfree(program->functions.all);
	dwu_symbols_free(&program->symbols);
}

/* By the byte and not by the mapping: lld lets segments share a page of the file. */
u64 dwu_program_address(const struct dwu_program *program, u64 offset)
{
	const Elf64_Phdr *segment;
	unsigned int i;

	for (i = 0; (segment = segment_at(program, i)); i++)
		if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
			return segment->p_vaddr + (offset - segment->p_offset);
	return offset;
}
