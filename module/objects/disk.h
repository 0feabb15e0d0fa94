/* SPDX-License-Identifier: GPL-2.0-only */
/* Files in the caller's file system, read in parts. */
#ifndef DWU_DISK_H
#define DWU_DISK_H

#include "elf/elf.h"

struct dwu_disk_file {
	struct dwu_file file;
	struct file *opened;
};

/* Return 0 or a negative errno: -EBADFD if @path is no regular file. Close after success. */
int dwu_disk_open(struct dwu_disk_file *disk, const char *path);
void dwu_disk_close(struct dwu_disk_file *disk);

/* Read all of a file of at most @limit bytes. Return as dwu_disk_open(). */
int dwu_disk_read(const char *path, size_t limit, struct dwu_bytes *bytes);

#endif /* DWU_DISK_H */
