/* SPDX-License-Identifier: GPL-2.0-only */
/* Files in the caller's file system, read in parts. */
#ifndef DWU_DISK_H
#define DWU_DISK_H

#include "elf/elf.h"

/* Errors of our own, by numbers that no file system uses for these calls. */
#define DWU_NOT_REGULAR		(-EBADFD)
#define DWU_WORLD_WRITABLE	(-EBADR)
#define DWU_CHANGED		(-EREMCHG)

/* A read gives DWU_CHANGED if the file has been written since it was opened. */
struct dwu_disk_file {
	struct dwu_file file;
	struct file *opened;
	struct timespec64 modified;
};

/* Return 0 or a negative errno. Close after success. */
int dwu_disk_open(struct dwu_disk_file *disk, const char *path);
void dwu_disk_close(struct dwu_disk_file *disk);

/* Read all of a file of at most @limit bytes. Return as dwu_disk_open(). */
int dwu_disk_read(const char *path, size_t limit, struct dwu_bytes *bytes);

#endif /* DWU_DISK_H */
