// SPDX-License-Identifier: GPL-2.0-only
/* The header, sections, compression and notes of ELF files. */

#include "image.h"

#define COMPRESSED 0x800

static struct dwu_image *executable(struct kunit *test)
{
	return dwu_image(test, &dwu_abi_x86_64, ET_EXEC);
}

/* Return the contents of the section @name, or why there are none. */
static const char *contents(struct dwu_image *image, const char *name)
{
	struct dwu_writer *text = dwu_writer(image->names->test);
	const Elf64_Shdr *section;
	struct dwu_bytes bytes;

	if (dwu_image_open(image))
		return image->error.text;
	section = dwu_elf_find(&image->elf, name);
	if (!section)
		return "absent";
	if (dwu_elf_read(&image->elf, section, &bytes))
		return image->error.text;
	dwu_print(text, "%s", (const char *)bytes.data);
	kvfree(bytes.data);
	return dwu_printed(text);
}

static void sections_are_found_by_name(struct kunit *test)
{
	struct dwu_image *image = executable(test);

	dwu_image_add(image, ".one", SHT_NOBITS, NULL, 100);
	dwu_image_add(image, ".one", SHT_PROGBITS, "first", 5);
	dwu_image_add(image, ".two", SHT_PROGBITS, "second", 6);
	dwu_image_add(image, ".empty", SHT_PROGBITS, "", 0);
	dwu_image_add(image, ".lost", SHT_PROGBITS, "third", 5)->sh_name = U32_MAX;
	KUNIT_EXPECT_STREQ(test, contents(image, ".one"), "first");
	KUNIT_EXPECT_STREQ(test, contents(image, ".two"), "second");
	KUNIT_EXPECT_STREQ(test, contents(image, ".tw"), "absent");
	KUNIT_EXPECT_STREQ(test, contents(image, ".empty"), "absent");
	KUNIT_EXPECT_STREQ(test, contents(image, ".lost"), "absent");
	dwu_elf_close(&image->elf);
}

static const struct header_case {
	size_t offset;
	u8 value;
	const char *expected;
} headers[] = {
	{ EI_MAG1, 'e', "it is not an ELF file" },
	{ EI_CLASS, ELFCLASS32, "it is for another architecture" },
	{ EI_DATA, ELFDATA2MSB, "it is for another architecture" },
	{ offsetof(Elf64_Ehdr, e_machine), EM_AARCH64, "it is for another architecture" },
	{ offsetof(Elf64_Ehdr, e_shentsize), 40, "its section headers are missing or damaged" },
	{ offsetof(Elf64_Ehdr, e_shnum), 0, "its section headers are missing or damaged" },
	{ offsetof(Elf64_Ehdr, e_shstrndx), 2, "its section headers are missing or damaged" },
	{ offsetof(Elf64_Ehdr, e_shnum), 255, "it is cut short" },
	{ offsetof(Elf64_Ehdr, e_shoff) + 7, 255, "it is cut short" },
};

static void damaged_headers(struct kunit *test)
{
	const struct header_case *h;

	for (h = headers; h < headers + ARRAY_SIZE(headers); h++) {
		struct dwu_image *image = executable(test);

		((u8 *)&image->header)[h->offset] = h->value;
		KUNIT_EXPECT_STREQ(test, contents(image, ".any"), h->expected);
		dwu_elf_close(&image->elf);
	}
}

static int fail_to_read(const struct dwu_file *file, u64 offset, void *to, size_t size)
{
	return -EIO;
}

static void sections_beyond_reach(struct kunit *test)
{
	struct dwu_image *image = executable(test);
	Elf64_Shdr *section = dwu_image_add(image, ".one", SHT_PROGBITS, "first", 5);

	section->sh_size++;
	KUNIT_EXPECT_STREQ(test, contents(image, ".one"), "it is cut short");
	section->sh_size = -section->sh_offset;
	KUNIT_EXPECT_STREQ(test, contents(image, ".one"), "it is cut short");
	section->sh_size = DWU_MAX_SECTION_BYTES + 1;
	image->file.file.size = U64_MAX;
	KUNIT_EXPECT_STREQ(test, contents(image, ".one"), "a section is larger than 1024 MiB");
	image->file.file.read = fail_to_read;
	KUNIT_EXPECT_STREQ(test, contents(image, ".one"), "reading it failed with error -5");
	image->file.file.size = sizeof(Elf64_Ehdr) - 1;
	KUNIT_EXPECT_STREQ(test, contents(image, ".one"), "it is cut short");
	dwu_elf_close(&image->elf);
}

static int inflate_zlib_only(enum dwu_compression method, struct dwu_cursor packed, void *to,
			     size_t size)
{
	return method == DWU_ZLIB ? dwu_memory_file_inflate(method, packed, to, size) : -EOPNOTSUPP;
}

static const struct compression_case {
	u32 method;
	u64 size;
	const char *expected;
} compressions[] = {
	{ 1, 6, "stream" },
	{ 1, 7, "a zlib section does not inflate" },
	{ 1, DWU_MAX_SECTION_BYTES + 1, "a section inflates to more than 1024 MiB" },
	{ 2, 6, "a zstd section needs a decompressor that this kernel lacks" },
	{ 3, 6, "a section has an unknown compression" },
};

static void compressed_sections(struct kunit *test)
{
	const struct compression_case *c;

	for (c = compressions; c < compressions + ARRAY_SIZE(compressions); c++) {
		struct dwu_image *image = executable(test);
		struct dwu_writer *packed = dwu_writer(test);
		Elf64_Shdr *section;

		dwu_put_int(packed, c->method, 4);
		dwu_put_int(packed, U32_MAX, 4);
		dwu_put_int(packed, c->size, 8);
		dwu_put_int(packed, 1, 8);
		dwu_put(packed, "stream", 6);
		section = dwu_image_add(image, ".z", SHT_PROGBITS, packed->bytes, packed->size);
		section->sh_flags = COMPRESSED;
		image->file.file.inflate = inflate_zlib_only;
		KUNIT_EXPECT_STREQ(test, contents(image, ".z"), c->expected);
		section->sh_size = 23;
		KUNIT_EXPECT_STREQ(test, contents(image, ".z"),
				   "a section has an unknown compression");
		dwu_elf_close(&image->elf);
	}
}

/* The note holds @size bytes of the value @size. */
static void put_note(struct dwu_writer *writer, const char *owner, u32 type, u32 size)
{
	u32 i;

	dwu_put_int(writer, strlen(owner) + 1, 4);
	dwu_put_int(writer, size, 4);
	dwu_put_int(writer, type, 4);
	dwu_put(writer, owner, strlen(owner) + 1);
	dwu_put_int(writer, 0, -writer->size % 4);
	for (i = 0; i < ALIGN(size, 4); i++)
		dwu_put_int(writer, size, 1);
}

static void build_id_among_other_notes(struct kunit *test)
{
	struct dwu_writer *notes = dwu_writer(test);
	struct dwu_image *image = executable(test);
	struct dwu_build_id id = {};

	put_note(notes, "Linux", 3, 5);
	put_note(notes, "Xen", 3, 8);
	put_note(notes, "GNU", 5, 16);
	put_note(notes, "GNU", 3, 0);
	put_note(notes, "GNU", 3, DWU_MAX_BUILD_ID + 1);
	dwu_image_add(image, ".note.others", SHT_NOTE, notes->bytes, notes->size);
	KUNIT_ASSERT_EQ(test, dwu_image_open(image), 0);
	KUNIT_EXPECT_EQ(test, dwu_elf_build_id(&image->elf, &id), -ENODATA);

	put_note(notes, "GNU", 3, 20);
	dwu_image_add(image, ".notes", SHT_NOTE, notes->bytes, notes->size);
	KUNIT_ASSERT_EQ(test, dwu_image_open(image), 0);
	KUNIT_EXPECT_EQ(test, dwu_elf_build_id(&image->elf, &id), 0);
	KUNIT_EXPECT_TRUE(test, id.size == 20 && id.bytes[0] == 20 && id.bytes[19] == 20);
	dwu_elf_close(&image->elf);
}

static void build_id_cut_short(struct kunit *test)
{
	struct dwu_writer *notes = dwu_writer(test);
	struct dwu_build_id id;

	put_note(notes, "GNU", 3, 20);
	while (notes->size--)
		KUNIT_EXPECT_FALSE(test,
				   dwu_notes_build_id(dwu_cursor(notes->bytes, notes->size), &id));
}

static void build_ids_compare_whole(struct kunit *test)
{
	static const struct dwu_build_id ids[] = {
		{ 2, { 1, 2, 3 } }, { 2, { 1, 2, 4 } }, { 2, { 1, 3 } }, { 3, { 1, 2, 3 } },
	};

	KUNIT_EXPECT_TRUE(test, dwu_build_id_equal(&ids[0], &ids[1]));
	KUNIT_EXPECT_FALSE(test, dwu_build_id_equal(&ids[0], &ids[2]));
	KUNIT_EXPECT_FALSE(test, dwu_build_id_equal(&ids[0], &ids[3]));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(sections_are_found_by_name),
	KUNIT_CASE(damaged_headers),
	KUNIT_CASE(sections_beyond_reach),
	KUNIT_CASE(compressed_sections),
	KUNIT_CASE(build_id_among_other_notes),
	KUNIT_CASE(build_id_cut_short),
	KUNIT_CASE(build_ids_compare_whole),
	{}
};

static struct kunit_suite elf_suite = { .name = "dwu_elf", .test_cases = cases };

kunit_test_suite(elf_suite);
