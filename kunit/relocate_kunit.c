// SPDX-License-Identifier: GPL-2.0-only
/* A module's CFI, from its relocations to its table. */

#include "image.h"
#include "table/from_elf.h"

/* The sections of the module that is built here, and its symbols. */
enum { TEXT = 2, INIT_TEXT, CFI, STRINGS, SYMBOLS, RELOCATIONS };
enum { NO_SYMBOL, FUNCTION, CFI_START, NR_SYMBOLS };

#define FUNCTION_OFFSET	0x20
#define INFO(symbol, type) ((u64)(symbol) << 32 | (type))

static const Elf64_Sym symbols[NR_SYMBOLS] = {
	[FUNCTION] = { .st_shndx = INIT_TEXT, .st_value = FUNCTION_OFFSET },
	[CFI_START] = { .st_shndx = CFI },
};

static struct dwu_image *module(const struct dwu_abi *abi, const char *name,
				const struct dwu_writer *cfi, const Elf64_Rela *relocations,
				size_t count)
{
	struct dwu_image *image = dwu_image(cfi->test, abi, ET_REL);
	const u64 code = SHF_ALLOC | SHF_EXECINSTR;

	dwu_image_add(image, ".text", SHT_NOBITS, NULL, 0x100)->sh_flags = code;
	dwu_image_add(image, ".init.text", SHT_NOBITS, NULL, 0x100)->sh_flags = code;
	dwu_image_add(image, name, SHT_PROGBITS, cfi->bytes, cfi->size);
	dwu_image_add(image, ".strtab", SHT_STRTAB, "", 1);
	dwu_image_add(image, ".symtab", SHT_SYMTAB, symbols, sizeof(symbols))->sh_link = STRINGS;
	dwu_image_add(image, ".rela", SHT_RELA, relocations, count * sizeof(*relocations));
	image->sections[RELOCATIONS].sh_info = CFI;
	if (strcmp(name, ".debug_frame"))
		image->sections[CFI].sh_flags = SHF_ALLOC;
	return image;
}

/* The numbers are the psABIs'. */
static const struct type_case {
	const struct dwu_abi *abi;
	u32 type;
	u8 size;
	bool pc_relative;
} types[] = {
	{ &dwu_abi_x86_64, 1, 8 },
	{ &dwu_abi_x86_64, 2, 4, true },
	{ &dwu_abi_x86_64, 10, 4 },
	{ &dwu_abi_x86_64, 11, 4 },
	{ &dwu_abi_x86_64, 24, 8, true },
	{ &dwu_abi_arm64, 257, 8 },
	{ &dwu_abi_arm64, 258, 4 },
	{ &dwu_abi_arm64, 260, 8, true },
	{ &dwu_abi_arm64, 261, 4, true },
};

static struct dwu_image *module_of_zeros(struct kunit *test, const struct dwu_abi *abi,
					 const Elf64_Rela *relocation)
{
	struct dwu_writer *cfi = dwu_writer(test);

	cfi->size = 16;
	return module(abi, ".eh_frame", cfi, relocation, 1);
}

/* Relocate, and set @word to the eight bytes at offset 4. */
static int relocate(struct dwu_image *image, u64 *word)
{
	struct dwu_elf *elf = &image->elf;
	struct dwu_bytes bytes = {};
	int err;

	err = dwu_image_open(image) ?: dwu_elf_read(elf, &elf->sections[CFI], &bytes) ?:
	      dwu_elf_relocate(elf, &elf->sections[CFI], &bytes);
	*word = err ? 0 : get_unaligned_le64(bytes.data + 4);
	kvfree(bytes.data);
	return err;
}

static void every_type(struct kunit *test)
{
	const struct type_case *t;

	for (t = types; t < types + ARRAY_SIZE(types); t++) {
		Elf64_Rela relocation = { 4, INFO(FUNCTION, t->type), -3 };
		struct dwu_image *image = module_of_zeros(test, t->abi, &relocation);
		u64 word, expected;

		KUNIT_ASSERT_EQ(test, relocate(image, &word), 0);
		expected = image->elf.sections[INIT_TEXT].sh_addr + FUNCTION_OFFSET - 3;
		if (t->pc_relative)
			expected -= image->elf.sections[CFI].sh_addr + 4;
		KUNIT_EXPECT_EQ_MSG(test, word, t->size == 4 ? (u32)expected : expected,
				    "type %u", t->type);
		dwu_elf_close(&image->elf);
	}
}

static const struct damage_case {
	Elf64_Rela relocation;
	const char *expected;
} damages[] = {
	{ { 8, INFO(FUNCTION, 1) }, "" },
	{ { U64_MAX, INFO(NR_SYMBOLS, 0) }, "" },
	{ { 9, INFO(FUNCTION, 1) }, "a relocation of its CFI is damaged" },
	{ { U64_MAX, INFO(FUNCTION, 1) }, "a relocation of its CFI is damaged" },
	{ { 0, INFO(NR_SYMBOLS, 1) }, "a relocation of its CFI is damaged" },
	{ { 0, INFO(FUNCTION, 10), BIT_ULL(32) }, "a relocation of its CFI overflows" },
	{ { 0, INFO(FUNCTION, 257) }, "its CFI has a relocation of unknown type 257" },
	{ { 0, INFO(FUNCTION, 0x10001) }, "its CFI has a relocation of unknown type 65537" },
};

static void damaged_relocations(struct kunit *test)
{
	const struct damage_case *d;
	u64 word;

	for (d = damages; d < damages + ARRAY_SIZE(damages); d++) {
		struct dwu_image *image = module_of_zeros(test, &dwu_abi_x86_64, &d->relocation);

		KUNIT_EXPECT_EQ(test, relocate(image, &word), *d->expected ? -EINVAL : 0);
		KUNIT_EXPECT_STREQ(test, image->error.text, d->expected);
		dwu_elf_close(&image->elf);
	}
}

static void damaged_symbol_table(struct kunit *test)
{
	struct dwu_image *image = module_of_zeros(test, &dwu_abi_x86_64, &damages[0].relocation);
	u64 word;

	image->sections[STRINGS].sh_offset = U64_MAX;
	KUNIT_EXPECT_EQ(test, relocate(image, &word), -EINVAL);
	image->sections[SYMBOLS].sh_link = RELOCATIONS + 1;
	KUNIT_EXPECT_EQ(test, relocate(image, &word), -ENODATA);
	dwu_elf_close(&image->elf);
}

/* A kernel linked with --emit-relocs still holds the relocations that were applied to it. */
static void linked_file_is_left_alone(struct kunit *test)
{
	struct dwu_image *image = module_of_zeros(test, &dwu_abi_x86_64, &damages[0].relocation);
	u64 word;

	image->header.e_type = ET_EXEC;
	KUNIT_EXPECT_EQ(test, relocate(image, &word), 0);
	KUNIT_EXPECT_EQ(test, word, 0);
	dwu_elf_close(&image->elf);
}

/* Check that the function's 16 bytes, and no others, have the CFA r7+@frame_size. */
static void check_table(struct kunit *test, struct dwu_image *image, int frame_size)
{
	struct dwu_table *table = NULL;
	const struct dwu_rule *rule;
	u64 start;

	KUNIT_ASSERT_EQ(test, dwu_image_open(image) ?: dwu_table_from_elf(&image->elf, &table), 0);
	start = image->elf.sections[INIT_TEXT].sh_addr + FUNCTION_OFFSET;
	rule = dwu_table_lookup(table, start);
	KUNIT_EXPECT_TRUE(test, rule && rule->cfa.offset == frame_size);
	KUNIT_EXPECT_NULL(test, dwu_table_lookup(table, start - 1));
	KUNIT_EXPECT_NULL(test, dwu_table_lookup(table, start + 16));
	start = image->elf.sections[TEXT].sh_addr + FUNCTION_OFFSET;
	KUNIT_EXPECT_NULL(test, dwu_table_lookup(table, start));
	kvfree(table);
	dwu_elf_close(&image->elf);
}

static void table_from_debug_frame(struct kunit *test)
{
	struct dwu_writer *cfi = dwu_writer(test);
	u32 first = dwu_put_cie(cfi);
	u32 second = dwu_put_entry(cfi, U32_MAX, CODE_OF(1, 0, CIE_FACTORS, DW_CFA_def_cfa, 7, 48));
	u32 fde = dwu_put_fde(cfi, first, 0, 16, CODE_OF(DW_CFA_nop));
	Elf64_Rela relocations[] = {
		{ fde + 4, INFO(CFI_START, 10), second },
		{ fde + 8, INFO(FUNCTION, 1) },
	};

	check_table(test, module(&dwu_abi_x86_64, ".debug_frame", cfi, relocations, 2), 48);
}

static void table_from_eh_frame(struct kunit *test)
{
	struct dwu_writer *cfi = dwu_writer(test);
	Elf64_Rela relocation = { .r_info = INFO(FUNCTION, 261) };

	dwu_put_entry(cfi, 0, CODE_OF(1, 'z', 'R', 0, CIE_FACTORS, 1, 0x1b, DW_CFA_def_cfa, 7, 32));
	relocation.r_offset = cfi->size + 8;
	dwu_put_entry(cfi, cfi->size + 4, CODE_OF(0, 0, 0, 0, 16, 0, 0, 0, 0));
	check_table(test, module(&dwu_abi_arm64, ".eh_frame", cfi, &relocation, 1), 32);
	check_table(test, module(&dwu_abi_arm64, ".init.eh_frame", cfi, &relocation, 1), 32);
}

static void no_table_without_cfi(struct kunit *test)
{
	struct dwu_image *image = dwu_image(test, &dwu_abi_arm64, ET_REL);
	struct dwu_table *table;

	KUNIT_ASSERT_EQ(test, dwu_image_open(image), 0);
	KUNIT_EXPECT_EQ(test, dwu_table_from_elf(&image->elf, &table), -ENODATA);
	KUNIT_EXPECT_STREQ(test, image->error.text, "it has no .debug_frame or .eh_frame");
	dwu_elf_close(&image->elf);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(every_type),
	KUNIT_CASE(damaged_relocations),
	KUNIT_CASE(damaged_symbol_table),
	KUNIT_CASE(linked_file_is_left_alone),
	KUNIT_CASE(table_from_debug_frame),
	KUNIT_CASE(table_from_eh_frame),
	KUNIT_CASE(no_table_without_cfi),
	{}
};

static struct kunit_suite relocate_suite = { .name = "dwu_relocate", .test_cases = cases };

kunit_test_suite(relocate_suite);
