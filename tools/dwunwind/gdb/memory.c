// SPDX-License-Identifier: GPL-2.0-only
/* Kernel memory for gdb: the stacks as they were, over the rest as it is. */

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "tools/dwunwind/gdb/gdb.h"

static size_t read_live(u64 address, u8 *to, size_t size)
{
	static Elf *kcore;
	GElf_Phdr part;
	static int fd;
	int i;

	if (!fd) {
		fd = open(DWU_KCORE, O_RDONLY | O_CLOEXEC);
		kcore = elf_begin(fd, ELF_C_READ, NULL);
	}
	for (i = 0; gelf_getphdr(kcore, i, &part); i++) {
		u64 offset = address - part.p_vaddr;

		if (part.p_type != PT_LOAD || offset >= part.p_filesz)
			continue;
		size = min(size, part.p_filesz - offset);
		return pread(fd, to, size, part.p_offset + offset) == size ? size : 0;
	}
	return 0;
}

size_t dwu_memory_read(const struct dwu_state *state, u64 address, u8 *to, size_t size)
{
	const struct dwu_saved_stack *saved = dwu_state_stack(state, address);

	/* On arm64, gdb takes a frame whose code it cannot read for a leaf. */
	if (address - DWU_GATES < DWU_NR_GATES * DWU_GATE_BYTES) {
		memset(to, 0, size);
		return size;
	}
	if (saved) {
		size = min(size, saved->address + saved->bytes.count - address);
		memcpy(to, saved->bytes.at + (address - saved->address), size);
		return size;
	}
	dwu_for_each(stack, &state->stacks)
		size = min(size, stack->address - address);
	return read_live(address, to, size);
}
