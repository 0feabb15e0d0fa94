// SPDX-License-Identifier: GPL-2.0-only
/* Reads files in parts: a vmlinux has 350 MB, and its CFI 3. */

#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/namei.h>

#include "objects/disk.h"
#include "objects/inflate.h"

static bool has_changed(const struct dwu_disk_file *disk)
{
	const struct inode *inode = file_inode(disk->opened);
	struct timespec64 modified = dwu_inode_mtime(inode);

	return i_size_read(inode) != disk->file.size ||
	       !timespec64_equal(&modified, &disk->modified);
}

static int read_part(const struct dwu_file *file, u64 offset, void *to, size_t size)
{
	const struct dwu_disk_file *disk = container_of(file, const struct dwu_disk_file, file);
	loff_t position = offset;

	while (size) {
		ssize_t done = kernel_read(disk->opened, to, size, &position);

		if (has_changed(disk))
			return DWU_CHANGED;
		if (done <= 0)
			return done ?: -EIO;
		to += done;
		size -= done;
	}
	return 0;
}

static struct file *open_trusted(const struct path *path)
{
	/* Merely opening a FIFO or a device can block, or start a watchdog. */
	if (!d_is_reg(path->dentry))
		return ERR_PTR(DWU_NOT_REGULAR);
	if (d_inode(path->dentry)->i_mode & 0002)
		return ERR_PTR(DWU_WORLD_WRITABLE);
	return dentry_open(path, O_RDONLY | O_LARGEFILE, current_cred());
}

int dwu_disk_open(struct dwu_disk_file *disk, const char *name)
{
	struct path path;
	int err = kern_path(name, LOOKUP_FOLLOW, &path);

	if (err)
		return err;
	disk->opened = open_trusted(&path);
	path_put(&path);
	if (IS_ERR(disk->opened))
		return PTR_ERR(disk->opened);
	disk->modified = dwu_inode_mtime(file_inode(disk->opened));
	disk->file = (struct dwu_file){
		.size = i_size_read(file_inode(disk->opened)),
		.read = read_part,
		.inflate = dwu_inflate,
	};
	return 0;
}

void dwu_disk_close(struct dwu_disk_file *disk)
{
	fput(disk->opened);
}

int dwu_disk_read(const char *path, size_t limit, struct dwu_bytes *bytes)
{
	struct dwu_disk_file disk;
	int err = dwu_disk_open(&disk, path);
	void *data;

	if (err)
		return err;
	data = disk.file.size > limit ? NULL : dwu_alloc(disk.file.size + 1, 1);
	if (data)
		err = read_part(&disk.file, 0, data, disk.file.size);
	else
		err = disk.file.size > limit ? -EFBIG : -ENOMEM;
	dwu_disk_close(&disk);
	if (err)
		kvfree(data);
	else
		*bytes = (struct dwu_bytes){ data, disk.file.size };
	return err;
}
