/* SPDX-License-Identifier: GPL-2.0-only */
/* A file whose bytes are in memory, for the suites, the oracle and the fuzzers. */
#ifndef DWU_MEMORY_FILE_H
#define DWU_MEMORY_FILE_H

#include "elf/elf.h"

struct dwu_memory_file {
	struct dwu_file file;
	const u8 *bytes;
};

static inline int dwu_memory_file_read(const struct dwu_file *file, u64 offset, void *to,
				       size_t size)
{
	memcpy(to, container_of(file, const struct dwu_memory_file, file)->bytes + offset, size);
	return 0;
}

/* Decompressors are not ours to test, so here a stream is its own contents. */
static inline int dwu_memory_file_inflate(enum dwu_compression method, struct dwu_cursor packed,
					  void *to, size_t size)
{
	if (dwu_left(&packed) != size)
		return -EINVAL;
	memcpy(to, packed.pos, size);
	return 0;
}

static inline struct dwu_memory_file dwu_memory_file(const void *bytes, size_t size)
{
	return (struct dwu_memory_file){
		.file = { size, dwu_memory_file_read, dwu_memory_file_inflate },
		.bytes = bytes,
	};
}

#endif /* DWU_MEMORY_FILE_H */
