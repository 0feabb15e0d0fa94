// SPDX-License-Identifier: GPL-2.0-only
/*
 * A file is read through the very struct file that is mapped, never by its name. So it is
 * the right one in a container, and after it has been deleted or replaced.
 */

#include <linux/file.h>
#include <linux/fs.h>
#include <linux/xarray.h>

#include "report/escape.h"
#include "user/errand.h"
#include "user/files.h"
#include "user/snapshot.h"

/* What is kept from one trace to the next, and what one trace may add to that. */
#define KEPT_BYTES	SZ_64M
#define KEPT_FILES	256
#define TRACE_BYTES	(3 * SZ_64M)
#define TRACE_FILES	64

/* With its share of the xarray. */
#define SITE_BYTES	(sizeof(struct dwu_user_site) + SZ_2K)

/* One version of one file, or one kind of vDSO. No padding. */
struct identity {
	const void *vdso_kind;
	struct path path;
	const struct inode *inode;
	u64 size;
	struct timespec64 modified;
};

struct known_file {
	struct list_head link;
	struct identity identity;
	char *name;
	char *path;
	struct dwu_program program;
	struct xarray sites;
};

/* An executable mapping. With neither @file nor @vdso_size it is anonymous. */
struct mapping {
	struct file *file;
	u64 vdso_size;
	const void *vdso_kind;
	/* Where the start of the file would be. */
	u64 base;
};

struct source {
	struct dwu_file file;
	struct dwu_files *files;
	struct dwu_remote *remote;
	const struct mapping *mapping;
	enum dwu_stop *stop;
};

/* What is learnt of it serves other processes, so it must not be a written copy. */
static bool is_vdso(struct vm_area_struct *vma)
{
	return vma->vm_start == (unsigned long)vma->vm_mm->context.vdso && !vma->anon_vma &&
	       !vma->vm_pgoff && !vma_is_anonymous(vma);
}

static enum dwu_stop find_mapping(struct dwu_remote *remote, u64 address, struct mapping *mapping)
{
	struct vm_area_struct *vma;
	bool is_code;

	if (!dwu_remote_lock(remote))
		return remote->trouble;
	vma = vma_lookup(remote->mm, address);
	is_code = vma && vma->vm_flags & VM_EXEC;
	if (is_code) {
		mapping->base = vma->vm_start - (vma->vm_pgoff << PAGE_SHIFT);
		if (vma->vm_file) {
			mapping->file = get_file(vma->vm_file);
		} else if (is_vdso(vma)) {
			mapping->vdso_size = vma->vm_end - vma->vm_start;
			mapping->vdso_kind = dwu_arch_vdso_kind(remote->mm);
		}
	}
	mmap_read_unlock(remote->mm);
	return is_code ? DWU_GO_ON : DWU_STOP_NOT_CODE;
}

static int read_vdso(const struct source *source, u64 offset, void *to, size_t size)
{
	while (size) {
		size_t part = min_t(size_t, size, PAGE_SIZE - offset_in_page(offset));

		if (!dwu_remote_read(source->remote, source->mapping->base + offset, to, part,
				     DWU_ACCESS_CODE))
			return -EFAULT;
		offset += part;
		to += part;
		size -= part;
	}
	return 0;
}

static int read_part(const struct dwu_file *file, u64 offset, void *to, size_t size)
{
	const struct source *source = container_of(file, const struct source, file);
	struct file *mapped = source->mapping->file;
	int err;

	source->files->bytes += size;
	if (source->files->bytes > source->files->max_bytes)
		*source->stop = DWU_STOP_BUDGET;
	if (*source->stop)
		return -ECANCELED;
	err = mapped ? dwu_errand_read(mapped, offset, to, size, &source->remote->io_patience) :
		       read_vdso(source, offset, to, size);
	if (err)
		*source->stop = err == -ETIMEDOUT ? DWU_STOP_STALLED : DWU_STOP_UNREADABLE;
	return err;
}

/* Reading a device, or a file that stands for one, may do anything. */
static u64 readable_size(const struct mapping *mapping)
{
	const struct address_space_operations *cache;
	struct file *file = mapping->file;

	if (!file)
		return mapping->vdso_size;
	cache = file->f_mapping->a_ops;
	if (!S_ISREG(file_inode(file)->i_mode) || !file->f_op->read_iter ||
	    (!cache->read_folio && !cache->dirty_folio))
		return 0;
	return i_size_read(file_inode(file));
}

static char *escaped_copy(const char *name, const char *delimiters)
{
	size_t size = 4 * strlen(name) + 8;
	char *copy = kmalloc(size, GFP_KERNEL);

	return copy ? dwu_escape(copy, size, name, delimiters) : NULL;
}

static bool name_file(struct known_file *known)
{
	const struct path *path = &known->identity.path;
	char *buffer = kmalloc(PATH_MAX, GFP_KERNEL);
	const char *text = "[vdso]";

	if (!buffer)
		return false;
	if (path->dentry)
		text = d_path(path, buffer, PATH_MAX);
	if (IS_ERR(text))
		text = "...";
	known->path = escaped_copy(text, "");
	known->name = escaped_copy(path->dentry ? kbasename(text) : "vdso", "[]");
	kfree(buffer);
	return known->path && known->name;
}

static void forget(struct known_file *known)
{
	struct dwu_user_site *site;
	unsigned long address;

	xa_for_each(&known->sites, address, site)
		kvfree(site);
	xa_destroy(&known->sites);
	dwu_program_free(&known->program);
	path_put(&known->identity.path);
	kfree(known->name);
	kfree(known->path);
	list_del(&known->link);
	kvfree(known);
}

/* On success the file is the first of the list. */
static enum dwu_stop learn(struct dwu_files *files, struct dwu_remote *remote,
			   const struct mapping *mapping, const struct identity *identity)
{
	enum dwu_stop stop = DWU_GO_ON;
	struct source source = { { readable_size(mapping), read_part }, files, remote, mapping,
				 &stop };
	struct known_file *known = NULL;

	if (files->count++ < files->max_count)
		known = dwu_alloc(1, sizeof(*known));
	if (!known)
		return DWU_STOP_BUDGET;
	list_add(&known->link, &files->all);
	xa_init(&known->sites);
	known->identity = *identity;
	if (mapping->file)
		path_get(&identity->path);
	dwu_program_load(&known->program, &source.file, dwu_native_user_abi->base);
	files->bytes += known->program.functions.count * sizeof(struct dwu_fde_start);
	if (!stop && !name_file(known))
		stop = DWU_STOP_BUDGET;
	if (stop)
		forget(known);
	return stop;
}

static enum dwu_stop bring_to_front(struct dwu_files *files, struct dwu_remote *remote,
				    const struct mapping *mapping)
{
	struct identity identity = { .vdso_kind = mapping->vdso_kind };
	struct known_file *known;

	if (mapping->file) {
		identity.path = *dwu_file_user_path(mapping->file);
		identity.inode = file_inode(mapping->file);
		identity.size = i_size_read(identity.inode);
		identity.modified = dwu_inode_mtime(identity.inode);
	}
	list_for_each_entry(known, &files->all, link) {
		if (!memcmp(&known->identity, &identity, sizeof(identity))) {
			list_move(&known->link, &files->all);
			return DWU_GO_ON;
		}
	}
	return learn(files, remote, mapping, &identity);
}

static struct dwu_user_site *find_site(struct dwu_files *files, struct known_file *known,
				       u64 address, s64 *budget)
{
	struct dwu_user_site *site = xa_load(&known->sites, address);

	if (site)
		return site;
	files->bytes += SITE_BYTES;
	site = dwu_alloc(1, sizeof(*site));
	if (site && dwu_program_describe(&known->program, address, site, &files->rows, budget) &&
	    !xa_insert(&known->sites, address, site, GFP_KERNEL))
		return site;
	kvfree(site);
	return NULL;
}

enum dwu_stop dwu_files_locate(struct dwu_files *files, struct dwu_remote *remote, u64 address,
			       struct dwu_location *location, s64 *budget)
{
	struct mapping mapping = {};
	enum dwu_stop stop = find_mapping(remote, address, &mapping);
	struct known_file *known;
	u64 linked;

	*location = (struct dwu_location){ .name = stop ? "unmapped" : "anon" };
	if (!mapping.file && !mapping.vdso_size)
		return stop;
	stop = bring_to_front(files, remote, &mapping);
	if (mapping.file)
		fput(mapping.file);
	if (stop)
		return stop;
	known = list_first_entry(&files->all, struct known_file, link);
	linked = dwu_program_address(&known->program, address - mapping.base);
	*location = (struct dwu_location){ find_site(files, known, linked, budget),
					   address - linked, known->name, known->path };
	return location->site ? DWU_GO_ON : DWU_STOP_BUDGET;
}

void dwu_files_init(struct dwu_files *files)
{
	INIT_LIST_HEAD(&files->all);
}

void dwu_files_clear(struct dwu_files *files)
{
	while (!list_empty(&files->all))
		forget(list_first_entry(&files->all, struct known_file, link));
	files->bytes = 0;
	files->count = 0;
}

void dwu_files_start_trace(struct dwu_files *files)
{
	if (files->bytes > KEPT_BYTES || files->count > KEPT_FILES)
		dwu_files_clear(files);
	files->max_bytes = files->bytes + TRACE_BYTES;
	files->max_count = files->count + TRACE_FILES;
}
