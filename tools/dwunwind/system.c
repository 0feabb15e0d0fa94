// SPDX-License-Identifier: GPL-2.0-only

#include <ctype.h>
#include <fts.h>
#include <sys/utsname.h>

#include "tools/dwunwind/system.h"

#define SMALL_FILE_BYTES 8192

/* Read a file of /proc or /sys as a string, and return its length. @path is freed. */
static size_t read_small(char *path, char buffer[SMALL_FILE_BYTES])
{
	FILE *file = fopen(path, "re");
	size_t size = file ? fread(buffer, 1, SMALL_FILE_BYTES - 1, file) : 0;

	buffer[size] = '\0';
	if (file)
		fclose(file);
	free(path);
	return size;
}

static char *trimmed(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((u8)end[-1]))
		*--end = '\0';
	return text + strspn(text, " \t\r\n");
}

void dwu_system_init(struct dwu_system *system)
{
	char buffer[SMALL_FILE_BYTES], *rest = buffer, *folder, *running;
	struct utsname machine;

	uname(&machine);
	read_small(dwu_format("%s/proc/sys/kernel/osrelease", system->root), buffer);
	running = *buffer ? trimmed(buffer) : machine.release;
	system->release = system->release ? trimmed(system->release) : dwu_must(strdup(running));
	system->running = !strcmp(system->release, running);

	read_small(dwu_format("%s/sys/module/dwunwind/parameters/debug_path", system->root),
		   buffer);
	while ((folder = strsep(&rest, ":")))
		if (*trimmed(folder))
			*dwu_append(&system->folders) =
				dwu_format("%s%s", system->root, trimmed(folder));
}

char *dwu_module_name(const char *path)
{
	static const char *const suffixes[] = { ".ko", ".ko.xz", ".ko.zst", ".ko.gz", ".ko.debug" };
	const char *file = basename(path);
	char *name, *dash;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(suffixes); i++) {
		if (!dwu_ends_with(file, suffixes[i]))
			continue;
		name = dwu_must(strndup(file, strlen(file) - strlen(suffixes[i])));
		while ((dash = strchr(name, '-')))
			*dash = '_';
		return name;
	}
	return NULL;
}

static bool is_skipped(const FTSENT *entry, bool deep)
{
	/* These two lead to whole kernel trees. */
	return entry->fts_level && (!deep || (entry->fts_level == 1 &&
					      (!strcmp(entry->fts_name, "build") ||
					       !strcmp(entry->fts_name, "source"))));
}

static void list_folder(struct dwu_system *system, char *folder, bool deep, bool installed)
{
	char *folders[2] = { folder }, *name;
	FTS *tree = dwu_must(fts_open(folders, FTS_LOGICAL | FTS_NOCHDIR, NULL));
	FTSENT *entry;

	while ((entry = fts_read(tree))) {
		if (entry->fts_info == FTS_D && is_skipped(entry, deep))
			fts_set(tree, entry, FTS_SKIP);
		name = entry->fts_info == FTS_F ? dwu_module_name(entry->fts_name) : NULL;
		if (name)
			*dwu_append(&system->modules) = (struct dwu_module_file){
				name, dwu_must(strdup(entry->fts_path)), installed
			};
	}
	fts_close(tree);
	free(folder);
}

void dwu_system_list_modules(struct dwu_system *system)
{
	const char *root = system->root, *release = system->release;

	dwu_for_each(folder, &system->folders)
		list_folder(system, dwu_must(strdup(*folder)), false, false);
	list_folder(system, dwu_format("%s/usr/lib/debug/lib/modules/%s", root, release), true,
		    false);
	list_folder(system, dwu_format("%s/usr/lib/debug/usr/lib/modules/%s", root, release), true,
		    false);
	list_folder(system, dwu_format("%s/lib/modules/%s", root, release), true, true);
}

bool dwu_loaded_build_id(const struct dwu_system *system, const char *name, struct dwu_build_id *id)
{
	char notes[SMALL_FILE_BYTES];
	char *path = strcmp(name, DWU_VMLINUX) ?
		     dwu_format("%s/sys/module/%s/notes/.note.gnu.build-id", system->root, name) :
		     dwu_format("%s/sys/kernel/notes", system->root);

	return dwu_notes_build_id(dwu_cursor(notes, read_small(path, notes)), id);
}
