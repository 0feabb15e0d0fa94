/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef DWU_INFLATE_H
#define DWU_INFLATE_H

#include "elf/elf.h"

/* The inflate operation of a struct dwu_file. */
int dwu_inflate(enum dwu_compression method, struct dwu_cursor packed, void *to, size_t size);

#endif /* DWU_INFLATE_H */
