// SPDX-License-Identifier: GPL-2.0-only
/* Knows the places of debug files: ours, the distributions' and those of self-built kernels. */

#include <linux/fdtable.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/utsname.h>

#include "objects/disk.h"
#include "objects/search.h"
#include "params.h"

#define PACKS		"/var/lib/dwunwind"
#define DEBUG_ROOT	"/usr/lib/debug"
#define MAX_MODULES_DEP	SZ_64M

/* Return the length of "NAME.ko" if @file starts so, where - and _ are alike, or else 0. */
static size_t module_file_length(const char *file, size_t size, const char *name)
{
	size_t length = strlen(name), i;

	if (size < length + strlen(".ko") || strncmp(file + length, ".ko", strlen(".ko")))
		return 0;
	for (i = 0; i < length; i++)
		if (name[i] != (file[i] == '-' ? '_' : file[i]))
			return 0;
	return length + strlen(".ko");
}

/* Return the module's path below /lib/modules/RELEASE, less any compression suffix, or NULL. */
static char *installed_path(struct dwu_search *search, const char *name)
{
	const char *line;

	if (!search->modules_dep.data) {
		char path[sizeof("/lib/modules//modules.dep") + __NEW_UTS_LEN];

		snprintf(path, sizeof(path), "/lib/modules/%s/modules.dep",
			 init_utsname()->release);
		if (dwu_disk_read(path, MAX_MODULES_DEP, &search->modules_dep))
			return NULL;
	}
	for (line = search->modules_dep.data; line; line = strchr(line, '\n')) {
		const char *end, *file;
		size_t length;

		line = skip_spaces(line);
		end = strchrnul(line, ':');
		for (file = end; file > line && file[-1] != '/'; file--)
			;
		length = module_file_length(file, end - file, name);
		if (length)
			return kstrndup(line, file + length - line, GFP_KERNEL);
		line = end;
	}
	return NULL;
}

/* The spelling of a module's file in a folder, and whether it is there only in compressed form. */
struct spelling {
	struct dir_context context;
	const char *name;
	char file[MODULE_NAME_LEN + sizeof(".ko")];
	bool compressed;
	bool settled;
};

static bool note_spelling(struct dir_context *context, const char *file, int size, loff_t position,
			  u64 inode, unsigned int type)
{
	struct spelling *spelling = container_of(context, struct spelling, context);
	size_t length = module_file_length(file, size, spelling->name);
	char suffix[sizeof(".debug")] = "";

	if (!length || size - length >= sizeof(suffix))
		return true;
	memcpy(spelling->file, file, length);
	memcpy(suffix, file + length, size - length);
	spelling->compressed = !strcmp(suffix, ".xz") || !strcmp(suffix, ".zst") ||
			       !strcmp(suffix, ".gz");
	spelling->settled = !*suffix || !strcmp(suffix, ".debug");
	return !spelling->settled;
}

static void try_module_in(struct dwu_candidates *candidates, const char *folder)
{
	struct spelling spelling = {
		.context.actor = note_spelling,
		.name = candidates->wanted->name,
	};
	struct file *directory = filp_open(folder, O_RDONLY | O_DIRECTORY, 0);
	loff_t before;

	if (IS_ERR(directory))
		return;
	/* FUSE and virtiofs list a page at a time. */
	do
		before = spelling.context.pos;
	while (!iterate_dir(directory, &spelling.context) && !spelling.settled &&
	       spelling.context.pos != before);
	fput(directory);
	if (spelling.compressed)
		dwu_note_miss(candidates, DWU_MISS_COMPRESSED, folder,
			      "its file there is compressed");
	if (*spelling.file) {
		dwu_try_path(candidates, "%s/%s", folder, spelling.file);
		dwu_try_path(candidates, "%s/%s.debug", folder, spelling.file);
	}
}

static void try_pack_in(struct dwu_candidates *candidates, const char *folder)
{
	const struct dwu_build_id *id = &candidates->wanted->id;

	dwu_try_path(candidates, "%s/%*phN.pack", folder, id->size, id->bytes);
}

static void try_file_in(struct dwu_candidates *candidates, const char *folder)
{
	if (candidates->wanted->is_module)
		try_module_in(candidates, folder);
	else
		dwu_try_path(candidates, "%s/vmlinux", folder);
}

static void try_own_folders(struct dwu_candidates *candidates,
			    void (*try_in)(struct dwu_candidates *candidates, const char *folder))
{
	char *folders = dwu_param_debug_path(), *rest = folders, *folder;

	while (!candidates->found && (folder = strsep(&rest, ":"))) {
		folder = strim(folder);
		if (*folder)
			try_in(candidates, folder);
	}
	kfree(folders);
	if (!candidates->found)
		try_in(candidates, PACKS);
}

static int next_open_file(const void *found, struct file *file, unsigned int descriptor)
{
	*(struct path *)found = file->f_path;
	path_get(found);
	return descriptor + 1;
}

/* insmod holds the module's file open. This finds our own, whose image we were too late for. */
static void try_open_files(struct dwu_candidates *candidates)
{
	char *buffer = kmalloc(PATH_MAX, GFP_KERNEL);
	struct path path;
	int next = 0;

	while (buffer && !candidates->found &&
	       (next = iterate_fd(current->files, next, next_open_file, &path))) {
		const char *name = d_path(&path, buffer, PATH_MAX);

		if (!IS_ERR(name) && strrchr(name, '.') && !strcmp(strrchr(name, '.'), ".ko"))
			dwu_try_path(candidates, "%s", name);
		path_put(&path);
	}
	kfree(buffer);
}

static void try_installed_vmlinux(struct dwu_candidates *candidates)
{
	const char *release = init_utsname()->release;

	dwu_try_path(candidates, DEBUG_ROOT "/boot/vmlinux-%s", release);
	dwu_try_path(candidates, DEBUG_ROOT "/lib/modules/%s/vmlinux", release);
	dwu_try_path(candidates, DEBUG_ROOT "/usr/lib/modules/%s/vmlinux", release);
	dwu_try_path(candidates, "/boot/vmlinux-%s", release);
	dwu_try_path(candidates, "/lib/modules/%s/build/vmlinux", release);
	dwu_try_path(candidates, "/lib/modules/%s/vmlinux", release);
}

static void try_installed_module(struct dwu_search *search, struct dwu_candidates *candidates)
{
	const char *release = init_utsname()->release;
	char *path = installed_path(search, candidates->wanted->name);

	if (!path)
		return;
	dwu_try_path(candidates, DEBUG_ROOT "/lib/modules/%s/%s", release, path);
	dwu_try_path(candidates, DEBUG_ROOT "/lib/modules/%s/%s.debug", release, path);
	dwu_try_path(candidates, DEBUG_ROOT "/usr/lib/modules/%s/%s", release, path);
	dwu_try_path(candidates, DEBUG_ROOT "/usr/lib/modules/%s/%s.debug", release, path);
	dwu_try_path(candidates, "/lib/modules/%s/%s", release, path);
	dwu_try_path(candidates, "/lib/modules/%s/build/%s", release,
		     path + str_has_prefix(path, "kernel/"));
	kfree(path);
}

struct dwu_debug *dwu_search(struct dwu_search *search, const struct dwu_identity *wanted,
			     bool loading, const struct dwu_file *image)
{
	struct dwu_candidates candidates = { .wanted = wanted };
	const struct dwu_build_id *id = &wanted->id;

	if (!id->size)
		return dwu_candidates_finish(&candidates);

	/* Packs come first, since only they have lines and arguments. */
	try_own_folders(&candidates, try_pack_in);
	if (image)
		dwu_try_file(&candidates, image, "[image]");
	else if (loading)
		try_open_files(&candidates);
	try_own_folders(&candidates, try_file_in);
	dwu_try_path(&candidates, DEBUG_ROOT "/.build-id/%02x/%*phN.debug", id->bytes[0],
		     id->size - 1, id->bytes + 1);
	if (!wanted->is_module)
		try_installed_vmlinux(&candidates);
	else if (!candidates.found)
		try_installed_module(search, &candidates);
	return dwu_candidates_finish(&candidates);
}

void dwu_search_end(struct dwu_search *search)
{
	kvfree(search->modules_dep.data);
}
