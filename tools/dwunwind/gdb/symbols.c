// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>
#include <err.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/dwunwind/gdb/symbols.h"
#include "tools/dwunwind/search.h"
#include "tools/dwunwind/symbols.h"

static void write_memory_file(int fd, const void *bytes, size_t size, u64 offset)
{
	if (fd < 0 || pwrite(fd, bytes, size, offset) != size)
		err(EXIT_FAILURE, "cannot keep a file in memory for gdb");
}

int dwu_memory_file(const void *bytes, size_t size)
{
	int fd = memfd_create("dwunwind", 0);

	write_memory_file(fd, bytes, size, 0);
	return fd;
}

/* Return @text as one word for gdb, whatever is in it, for free(). */
static char *quoted(const char *text)
{
	char *word = dwu_must(calloc(strlen(text) + 1, 2)), *to = word;

	for (; *text; text++) {
		if (!isalnum((u8)*text))
			*to++ = '\\';
		*to++ = *text;
	}
	return word;
}

static char *kernel_command(struct dwu_image *image, const struct dwu_state *state)
{
	char *path = realpath(image->path, NULL), *command = NULL, *word;
	const struct dwu_symbol *anchor;
	struct dwu_symbol_index index;

	if (path && !dwu_elf_load_symbols(&image->elf)) {
		dwu_symbol_index_init(&index, &image->elf);
		anchor = dwu_symbol_named(&index, state->anchor);
		word = quoted(path);
		if (anchor)
			command = dwu_format("add-symbol-file %s -o 0x%llx", word,
					     state->anchor_address - anchor->elf->st_value);
		free(word);
		dwu_symbol_index_free(&index);
	}
	free(path);
	return command;
}

static u64 section_address(const char *module, const char *section)
{
	char *text = dwu_read_file(dwu_format("/sys/module/%s/sections/%s", module, section));
	u64 address = text ? strtoull(text, NULL, 16) : 0;

	free(text);
	return address;
}

/*
 * gdb gets a copy whose section headers have the addresses. Given them as options, it misplaces
 * the data of modules that were linked with addresses of their own, as many kernels' are.
 */
static char *module_command(const struct dwu_image *image, const char *name)
{
	u64 table = get_unaligned_le64(image->bytes + offsetof(Elf64_Ehdr, e_shoff));
	int fd = dwu_memory_file(image->bytes, image->file.size);
	bool placed = false;
	u32 i;

	for (i = 0; i < image->elf.nr_sections; i++) {
		Elf64_Shdr header = image->elf.sections[i];

		if (!(header.sh_flags & SHF_ALLOC))
			continue;
		header.sh_addr = section_address(name, dwu_section_name(&image->elf, &header));
		if (!header.sh_addr)
			header.sh_flags &= ~(u64)SHF_ALLOC;
		placed |= header.sh_addr;
		write_memory_file(fd, &header, sizeof(header), table + i * sizeof(header));
	}
	return placed ? dwu_format("add-symbol-file " DWU_INHERITED, getpid(), fd) : NULL;
}

static char *command_for(struct dwu_image *image, const struct dwu_state *state, const char *name)
{
	char *command = image->elf.relocatable ? module_command(image, name) :
						 kernel_command(image, state);

	if (!command)
		warnx("%s: its place in memory cannot be told, so its frames have no names", name);
	return command;
}

char *dwu_symbols_command(const struct dwu_system *system, const struct dwu_state *state,
			  const char *name)
{
	struct dwu_hunt hunt = { .system = system, .name = name };
	char *command = NULL, *why;

	if (!dwu_loaded_build_id(system, name, &hunt.id)) {
		warnx("%s: it is not loaded now, or has no build ID", name);
		return NULL;
	}
	if (dwu_hunt_debug_file(&hunt)) {
		command = command_for(&hunt.debug, state, name);
	} else {
		why = dwu_hunt_explain(&hunt);
		warnx("%s: %s; or give its folder with --debug-path", name, why);
		free(why);
		if (hunt.stripped.path && hunt.stripped.elf.relocatable)
			command = command_for(&hunt.stripped, state, name);
	}
	dwu_hunt_end(&hunt);
	return command;
}
