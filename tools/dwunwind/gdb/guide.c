// SPDX-License-Identifier: GPL-2.0-only
/* The guide as an ELF file: its CFI, and names for the gates. */

#include <dwarf.h>

#include "tools/dwunwind/gdb/gdb.h"

enum section { TEXT = 1, FRAME, INFO, ABBREV, SYMBOLS, STRINGS, NR_SECTIONS };
enum abbreviation { UNIT = 1, FUNCTION };

/* Only in a function of this name does gdb let the stack move down. It shows the DWARF name. */
#define SWITCH_SYMBOL "__morestack"

struct guide {
	Elf64_Shdr headers[NR_SECTIONS];
	struct dwu_draft contents[NR_SECTIONS];
};

static void put_entry(struct dwu_draft *info, enum abbreviation abbreviation, const char *name,
		      enum dwu_gate first, enum dwu_gate last)
{
	const u64 range[] = { dwu_gate_code(first), dwu_gate_code(last) + DWU_GATE_BYTES };

	dwu_put_uleb(info, abbreviation);
	dwu_put_string(info, name);
	dwu_put_bytes(info, range, sizeof(range));
}

static void put_abbreviation(struct dwu_draft *table, enum abbreviation code, u8 tag)
{
	const u8 bytes[] = {
		code, tag, code == UNIT, DW_AT_name, DW_FORM_string,
		DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr, 0, 0
	};

	dwu_put_bytes(table, bytes, sizeof(bytes));
}

static void name_gates(struct guide *guide)
{
	struct dwu_draft *info = &guide->contents[INFO], *table = &guide->contents[ABBREV];
	const struct {
		u32 length;
		u16 version;
		u32 abbreviations;
		u8 address_size;
	} __packed header = { .version = 4, .address_size = sizeof(u64) };

	put_abbreviation(table, UNIT, DW_TAG_compile_unit);
	put_abbreviation(table, FUNCTION, DW_TAG_subprogram);
	dwu_put_u8(table, 0);

	dwu_put_bytes(info, &header, sizeof(header));
	put_entry(info, UNIT, "dwunwind", DWU_GATE_STACK_SWITCH, DWU_GATE_END);
	put_entry(info, FUNCTION, "<switch of stacks>", DWU_GATE_STACK_SWITCH,
		  DWU_GATE_STACK_SWITCH);
	put_entry(info, FUNCTION, "<no more frames were recovered>", DWU_GATE_END, DWU_GATE_END);
	dwu_put_u8(info, 0);
	put_unaligned_le32(info->bytes.count - sizeof(header.length), info->bytes.at);
}

static u32 add_string(struct guide *guide, const char *text)
{
	u32 offset = guide->contents[STRINGS].bytes.count;

	dwu_put_string(&guide->contents[STRINGS], text);
	return offset;
}

static void add_symbols(struct guide *guide)
{
	const Elf64_Sym symbols[] = { {}, {
		.st_name = add_string(guide, SWITCH_SYMBOL),
		.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
		.st_shndx = TEXT,
		.st_value = dwu_gate_code(DWU_GATE_STACK_SWITCH),
		.st_size = DWU_GATE_BYTES,
	} };

	dwu_put_bytes(&guide->contents[SYMBOLS], symbols, sizeof(symbols));
	guide->headers[SYMBOLS].sh_link = STRINGS;
	guide->headers[SYMBOLS].sh_info = 1;
	guide->headers[SYMBOLS].sh_entsize = sizeof(*symbols);
}

static void add_sections(struct guide *guide)
{
	static const struct {
		const char *name;
		u32 type;
	} sections[NR_SECTIONS] = {
		{ "", SHT_NULL },
		[TEXT] = { ".text", SHT_PROGBITS },
		[FRAME] = { ".debug_frame", SHT_PROGBITS },
		[INFO] = { ".debug_info", SHT_PROGBITS },
		[ABBREV] = { ".debug_abbrev", SHT_PROGBITS },
		[SYMBOLS] = { ".symtab", SHT_SYMTAB },
		[STRINGS] = { ".strtab", SHT_STRTAB },
	};
	const size_t code = DWU_NR_GATES * DWU_GATE_BYTES;
	unsigned int i;

	for (i = 0; i < NR_SECTIONS; i++) {
		guide->headers[i].sh_name = add_string(guide, sections[i].name);
		guide->headers[i].sh_type = sections[i].type;
	}
	guide->headers[TEXT].sh_flags = SHF_ALLOC | SHF_EXECINSTR;
	guide->headers[TEXT].sh_addr = dwu_gate_code(0);
	memset(dwu_extend(&guide->contents[TEXT].bytes, code), 0, code);
}

static void lay_out(struct dwu_draft *file, struct guide *guide)
{
	const Elf64_Ehdr header = {
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_type = ET_EXEC,
		.e_machine = dwu_machine.abi->machine,
		.e_version = EV_CURRENT,
		.e_shoff = sizeof(header),
		.e_ehsize = sizeof(header),
		.e_shentsize = sizeof(Elf64_Shdr),
		.e_shnum = NR_SECTIONS,
		.e_shstrndx = STRINGS,
	};
	u64 offset = sizeof(header) + sizeof(guide->headers);
	unsigned int i;

	for (i = TEXT; i < NR_SECTIONS; i++) {
		guide->headers[i].sh_offset = offset;
		guide->headers[i].sh_size = guide->contents[i].bytes.count;
		offset += guide->headers[i].sh_size;
	}
	dwu_put_bytes(file, &header, sizeof(header));
	dwu_put_bytes(file, guide->headers, sizeof(guide->headers));
	for (i = TEXT; i < NR_SECTIONS; i++) {
		dwu_put_draft(file, &guide->contents[i]);
		dwu_draft_free(&guide->contents[i]);
	}
}

void dwu_guide_file(struct dwu_draft *file, const struct dwu_state *state, bool complete)
{
	struct guide guide = {};

	add_sections(&guide);
	add_symbols(&guide);
	name_gates(&guide);
	dwu_guide_cfi(&guide.contents[FRAME], state, complete);
	lay_out(file, &guide);
}
