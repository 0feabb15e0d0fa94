// SPDX-License-Identifier: GPL-2.0-only
/*
 * An ELF file, taken as far as a table. The padding of its identification
 * says which allocation and which read are to fail.
 */

#include "fuzz.h"
#include "kunit/memory_file.h"
#include "table/from_elf.h"

static u8 reads_until_failure;

static int read_or_fail(const struct dwu_file *file, u64 offset, void *to, size_t size)
{
	assert(offset <= file->size && size <= file->size - offset);
	if (reads_until_failure && !--reads_until_failure)
		return -EIO;
	return dwu_memory_file_read(file, offset, to, size);
}

/* A stream is its own contents, cut or padded. The outcome depends on its length alone. */
static int inflate_or_fail(enum dwu_compression method, struct dwu_cursor packed, void *to,
			   size_t size)
{
	static const int outcomes[8] = { -EINVAL, -ENOMEM, -EOPNOTSUPP };

	memset(to, 0, size);
	memcpy(to, packed.pos, min(size, dwu_left(&packed)));
	return outcomes[dwu_left(&packed) % ARRAY_SIZE(outcomes)];
}

static void use(struct dwu_elf *elf)
{
	struct dwu_table *table = NULL;
	struct dwu_build_id id;
	int err;

	if (!dwu_elf_build_id(elf, &id))
		assert(id.size && id.size <= DWU_MAX_BUILD_ID);
	*elf->error = (struct dwu_error){};
	err = dwu_table_from_elf(elf, &table);
	dwu_fuzz_check_table(err, table, elf->error);
	if (!dwu_elf_load_symbols(elf))
		assert(!((const char *)elf->symbols.names.data)[elf->symbols.names.size]);
	*elf->error = (struct dwu_error){};
	assert(!dwu_elf_load_landmarks(elf) || elf->error->text[0]);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct dwu_memory_file memory = dwu_memory_file(data, size);
	struct dwu_error error = {};
	Elf64_Ehdr header = {};
	struct dwu_elf elf;

	memcpy(&header, data, min(size, sizeof(header)));
	dwu_fuzz_fail_allocation(header.e_ident[EI_PAD]);
	reads_until_failure = header.e_ident[EI_PAD + 1];
	memory.file.read = read_or_fail;
	memory.file.inflate = inflate_or_fail;
	if (dwu_elf_open(&elf, &memory.file, dwu_fuzz_abi(header.e_machine == EM_AARCH64), &error))
		assert(error.text[0]);
	else
		use(&elf);
	dwu_elf_close(&elf);
	return 0;
}
