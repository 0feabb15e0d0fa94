// SPDX-License-Identifier: GPL-2.0-only
/* Names only suggest where to look. A file is taken for its build ID. */

#include <dlfcn.h>
#include <libgen.h>
#include <unistd.h>

#include "tools/dwunwind/search.h"

#define KERNEL_FOLDER "/kernel"

static void note_miss(struct dwu_hunt *hunt, const char *path, const char *why)
{
	hunt->miss = hunt->miss ?: dwu_format("%s: %s", path, why);
}

static void try_path(struct dwu_hunt *hunt, const char *path)
{
	struct dwu_image *image = &hunt->debug;

	if (dwu_image_open(image, path))
		note_miss(hunt, path, image->error.text);
	else if (hunt->id.size && !dwu_build_id_equal(&image->id, &hunt->id))
		note_miss(hunt, path, "it is of another build");
	else if (dwu_image_is_world_writable(image))
		note_miss(hunt, path, "anyone can write to it; run chmod o-w on it");
	else if (dwu_image_has_dwarf(image) || !hunt->name)
		return;
	else if (hunt->id.size && !hunt->stripped.path && dwu_image_open(&hunt->stripped, path))
		dwu_image_close(&hunt->stripped);
	dwu_image_close(image);
}

/* @path is freed. */
static void try(struct dwu_hunt *hunt, char *path)
{
	if (!hunt->debug.path && !access(path, F_OK))
		try_path(hunt, path);
	free(path);
}

/* Return the folder that really holds @path, for free(). */
static char *folder_of(const char *path)
{
	char *real = realpath(path, NULL) ?: dwu_must(strdup(path));
	char *folder = dwu_must(strdup(dirname(real)));

	free(real);
	return folder;
}

static void try_debug_link(struct dwu_hunt *hunt)
{
	const Elf64_Shdr *section = dwu_elf_find(&hunt->stripped.elf, ".gnu_debuglink");
	char *folder = folder_of(hunt->stripped.path);
	struct dwu_bytes link = {};

	if (section && !dwu_elf_read(&hunt->stripped.elf, section, &link)) {
		try(hunt, dwu_format("%s/%s", folder, (char *)link.data));
		try(hunt, dwu_format("%s/.debug/%s", folder, (char *)link.data));
		try(hunt, dwu_format("%s/usr/lib/debug%s/%s", hunt->system->root, folder,
				     (char *)link.data));
	}
	try(hunt, dwu_format("%s.debug", hunt->stripped.path));
	free(link.data);
	free(folder);
}

static void try_vmlinux(struct dwu_hunt *hunt)
{
	static const char *const around_release[][2] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/lib/modules/", "/build/vmlinux" },
		{ "/lib/modules/", "/vmlinux" },
		{ "/boot/vmlinux-", "" },
	};
	const struct dwu_system *system = hunt->system;
	size_t i;

	dwu_for_each(folder, &system->folders)
		try(hunt, dwu_format("%s/vmlinux", *folder));
	for (i = 0; i < ARRAY_SIZE(around_release); i++)
		try(hunt, dwu_format("%s%s%s%s", system->root, around_release[i][0],
				     system->release, around_release[i][1]));
}

/* A self-built kernel's modules may have been stripped as they were installed. */
static void try_build_tree(struct dwu_hunt *hunt, const char *file)
{
	try(hunt, dwu_format("%s/lib/modules/%s/build%.*s.ko", hunt->system->root,
			     hunt->system->release, (int)(strstr(file, ".ko") - file), file));
}

static void try_module(struct dwu_hunt *hunt)
{
	const struct dwu_system *system = hunt->system;

	dwu_for_each(file, &system->modules) {
		const char *in_tree = strstr(file->path + strlen(system->root), KERNEL_FOLDER "/");

		if (strcmp(file->name, hunt->name))
			continue;
		try(hunt, dwu_format("%s", file->path));
		if (file->installed && in_tree)
			try_build_tree(hunt, in_tree + strlen(KERNEL_FOLDER));
	}
}

/* The library is optional, and slow to load. */
static void try_debuginfod(struct dwu_hunt *hunt)
{
	void *library = dlopen("libdebuginfod.so.1", RTLD_LAZY), *client;
	int (*find)(void *client, const u8 *id, int size, char **path);
	void *(*begin)(void);
	void (*end)(void *client);
	char *path;
	int fd;

	if (!library)
		return note_miss(hunt, "DEBUGINFOD_URLS", "libdebuginfod is not installed");
	begin = dlsym(library, "debuginfod_begin");
	find = dlsym(library, "debuginfod_find_debuginfo");
	end = dlsym(library, "debuginfod_end");
	client = dwu_must(begin());
	fd = find(client, hunt->id.bytes, hunt->id.size, &path);
	end(client);
	if (fd < 0)
		return note_miss(hunt, "debuginfod", strerror(-fd));
	close(fd);
	try(hunt, path);
}

static void try_build_id(struct dwu_hunt *hunt)
{
	const char *servers = getenv("DEBUGINFOD_URLS");
	char *id;

	if (!hunt->id.size)
		return;
	id = dwu_build_id_text(&hunt->id);
	try(hunt, dwu_format("%s/usr/lib/debug/.build-id/%.2s/%s.debug", hunt->system->root, id,
			     id + 2));
	free(id);
	if (!hunt->debug.path && servers && *servers)
		try_debuginfod(hunt);
}

bool dwu_hunt_debug_file(struct dwu_hunt *hunt)
{
	if (strcmp(hunt->name, DWU_VMLINUX))
		try_module(hunt);
	else
		try_vmlinux(hunt);
	if (hunt->stripped.path)
		try_debug_link(hunt);
	try_build_id(hunt);
	return hunt->debug.path;
}

bool dwu_hunt_shared_file(struct dwu_hunt *hunt, const struct dwu_system *system,
			  struct dwu_image *image)
{
	const Elf64_Shdr *section = dwu_elf_find(&image->elf, ".gnu_debugaltlink");
	struct dwu_cursor link;
	struct dwu_bytes bytes;
	const char *name;
	char *folder;

	if (!section || dwu_elf_read(&image->elf, section, &bytes))
		return false;
	link = dwu_cursor(bytes.data, bytes.size);
	name = dwu_string(&link);
	hunt->system = system;
	hunt->id.size = min(dwu_left(&link), sizeof(hunt->id.bytes));
	memcpy(hunt->id.bytes, link.pos, hunt->id.size);

	folder = folder_of(image->path);
	try(hunt, dwu_format("%s/%s", *name == '/' ? system->root : folder, name));
	try_build_id(hunt);
	note_miss(hunt, name, "it was not found");
	free(folder);
	free(bytes.data);
	return true;
}

char *dwu_hunt_explain(const struct dwu_hunt *hunt)
{
	static const char remedies[] =
		"-dbg (Debian), -dbgsym (Ubuntu) or kernel-debuginfo (Fedora)";

	return dwu_format("no debug info was found%s%s%s; install linux-image-%s%s, %s",
			  hunt->miss ? " (" : "", hunt->miss ?: "", hunt->miss ? ")" : "",
			  hunt->system->release, remedies,
			  "set DEBUGINFOD_URLS, or build with CONFIG_DEBUG_INFO and name that file");
}

void dwu_hunt_end(struct dwu_hunt *hunt)
{
	dwu_image_close(&hunt->debug);
	dwu_image_close(&hunt->stripped);
	free(hunt->miss);
}
