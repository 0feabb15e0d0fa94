// SPDX-License-Identifier: GPL-2.0-only
/* Makes the compiler's paths relative to the kernel's source tree, or to a module's own folder. */

#include "tools/dwunwind/map/unit.h"

/* Headers that nearly every unit uses, and that so give the source tree away. */
static const char *const landmarks[] = {
	"include/asm-generic/int-ll64.h", "include/uapi/asm-generic/int-ll64.h",
	"include/linux/types.h",
};

/* Return a copy without "." and, where it can be resolved, "..". */
static char *tidy(const char *path)
{
	char *copy = dwu_must(malloc(strlen(path) + 2)), *end = copy, *floor;

	if (*path == '/')
		*end++ = '/';
	for (floor = end; *path; path += strspn(path, "/")) {
		size_t length = strcspn(path, "/");
		bool up = length == 2 && !strncmp(path, "..", 2);

		if (up && end > floor) {
			for (end--; end > floor && end[-1] != '/';)
				end--;
		} else if (length > 1 || (length && *path != '.')) {
			end = mempcpy(end, path, length);
			*end++ = '/';
			floor = up ? end : floor;
		}
		path += length;
	}
	*(end > copy ? end - 1 : end) = '\0';
	return copy;
}

static size_t root_length(const char *root, const char *path)
{
	return root && !strncmp(path, root, strlen(root)) ? strlen(root) : 0;
}

static char *find_source_root(Dwarf_Die *die)
{
	size_t count = 0, i, k;
	Dwarf_Files *files;

	dwarf_getsrcfiles(die, &files, &count);
	for (k = 0; k < ARRAY_SIZE(landmarks); k++) {
		for (i = 0; i < count; i++) {
			char *path = tidy(dwarf_filesrc(files, i, NULL, NULL) ?: "");

			if (dwu_ends_with(path, landmarks[k])) {
				path[strlen(path) - strlen(landmarks[k])] = '\0';
				return path;
			}
			free(path);
		}
	}
	return NULL;
}

/* Shorten the module's root to the folder that also holds @name, if that is out of tree. */
static void widen_module_root(struct dwu_roots *roots, const char *name)
{
	char *path = tidy(name);
	size_t same = 0;

	if (*path == '/' && !root_length(roots->source, path) && !root_length(roots->build, path)) {
		roots->module = roots->module ?: dwu_must(strdup(path));
		while (path[same] && path[same] == roots->module[same])
			same++;
		roots->module[same] = '\0';
		strrchr(roots->module, '/')[1] = '\0';
	}
	free(path);
}

void dwu_roots_find(struct dwu_roots *roots, Dwarf *dwarf)
{
	Dwarf_Attribute attribute;
	const char *folder;
	Dwarf_Die die, split;
	Dwarf_CU *cu = NULL;

	while (!roots->source && !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, NULL)) {
		folder = dwarf_formstring(dwarf_attr(&die, DW_AT_comp_dir, &attribute));
		if (folder && !roots->build) {
			char *path = tidy(folder);

			roots->build = dwu_format("%s/", path);
			free(path);
		}
		roots->source = find_source_root(&die);
	}
	if (elf64_getehdr(dwarf_getelf(dwarf))->e_type != ET_REL)
		return;
	for (cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &die, &split);)
		widen_module_root(roots, dwarf_diename(split.addr ? &split : &die) ?: "");
}

void dwu_roots_free(struct dwu_roots *roots)
{
	free(roots->source);
	free(roots->build);
	free(roots->module);
}

static struct dwu_record *path_record(struct dwu_builder *builder, const char *name)
{
	const struct dwu_roots *roots = &builder->roots;
	char *path = tidy(name);
	size_t skip = max(root_length(roots->source, path), root_length(roots->build, path));
	struct dwu_record *record;

	skip = skip ?: root_length(roots->module, path);
	record = dwu_string_record(&builder->records, path + skip);
	free(path);
	return record;
}

/* The record of entry @index in the unit's table of files. */
struct dwu_record *dwu_unit_file(struct dwu_unit *unit, u64 index)
{
	if (index >= unit->files.count)
		return unit->builder->no_file;
	if (!unit->files.at[index])
		unit->files.at[index] =
			path_record(unit->builder,
				    dwarf_filesrc(unit->file_table, index, NULL, NULL) ?: "");
	return unit->files.at[index];
}
