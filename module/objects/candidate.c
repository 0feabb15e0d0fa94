// SPDX-License-Identifier: GPL-2.0-only
/* Decides whether a file describes an object: by build ID, never by name. */

#include <linux/string_helpers.h>

#include "native.h"
#include "objects/candidate.h"
#include "objects/disk.h"

#define INSTALL "install its debug package, or build it with debug info and set debug_path"

static const char *const remedies[] = {
	[DWU_MISS_ABSENT] = INSTALL,
	[DWU_MISS_STRIPPED] = INSTALL,
	[DWU_MISS_COMPRESSED] = "unpack it, or run dwunwind prepare on it",
	[DWU_MISS_OTHER_BUILD] = "replace it with the file of the running build",
	[DWU_MISS_UNUSABLE] = "replace it, or run dwunwind prepare",
	[DWU_MISS_NO_MEMORY] = "free some memory",
	[DWU_MISS_CHANGED] = "wait until it is written",
	[DWU_MISS_UNTRUSTED] = "run chmod o-w on it",
};

void dwu_note_miss(struct dwu_candidates *candidates, enum dwu_miss miss, const char *path,
		   const char *why)
{
	char *printable;

	/* Of equals the first is told, but a loaded image is usually stripped, and no news. */
	if (candidates->found || miss < candidates->miss ||
	    (miss == candidates->miss && miss != DWU_MISS_STRIPPED))
		return;
	printable = kstrdup_quotable(path, GFP_KERNEL);
	kfree(candidates->cause);
	candidates->cause = kasprintf(GFP_KERNEL, "%s: %s", printable ?: "a file", why);
	candidates->miss = miss;
	kfree(printable);
}

static int check_build_id(struct dwu_elf *elf, const struct dwu_build_id *wanted)
{
	struct dwu_build_id id;
	int err = dwu_elf_build_id(elf, &id);

	if (!err && !dwu_build_id_equal(&id, wanted))
		return dwu_fail(elf->error, -ESTALE, "it is of another build (%*phN)", id.size,
				id.bytes);
	return err;
}

static enum dwu_miss miss_of(int err)
{
	if (err == -ESTALE)
		return DWU_MISS_OTHER_BUILD;
	if (err == -ENOMEM)
		return DWU_MISS_NO_MEMORY;
	return err == -ENODATA ? DWU_MISS_STRIPPED : DWU_MISS_UNUSABLE;
}

/* Another file may give the CFI, and the lines would then be missing without a word. */
static void refuse(struct dwu_candidates *candidates, enum dwu_miss miss, const char *path,
		   const char *why)
{
	if (path && !strcmp(strrchr(path, '.') ?: "", ".pack"))
		pr_warn("%*pE is refused: %s; run dwunwind prepare\n", (int)strlen(path), path,
			why);
	dwu_note_miss(candidates, miss, path, why);
}

void dwu_try_file(struct dwu_candidates *candidates, const struct dwu_file *file, const char *path)
{
	struct dwu_error error;
	struct dwu_debug *debug;
	struct dwu_elf elf;
	int err;

	if (candidates->found)
		return;
	err = dwu_elf_open(&elf, file, &dwu_native_abi, &error) ?:
	      check_build_id(&elf, &candidates->wanted->id) ?:
	      dwu_debug_read(&elf, candidates->wanted->is_module, &debug);
	dwu_elf_close(&elf);
	if (err == DWU_CHANGED)
		return refuse(candidates, DWU_MISS_CHANGED, path,
			      "it changed while it was being read");
	if (err)
		return refuse(candidates, miss_of(err), path, error.text);
	debug->origin = kstrdup_quotable(path, GFP_KERNEL);
	candidates->found = debug;
}

static void note_open_failure(struct dwu_candidates *candidates, const char *path, int err)
{
	char why[48];

	if (err == -ENOENT || err == -ENOTDIR)
		return;
	if (err == DWU_WORLD_WRITABLE)
		return refuse(candidates, DWU_MISS_UNTRUSTED, path, "anyone can write to it");
	snprintf(why, sizeof(why), "it cannot be opened (%pe)", ERR_PTR(err));
	refuse(candidates, DWU_MISS_UNUSABLE, path,
	       err == DWU_NOT_REGULAR ? "it is not a regular file" : why);
}

void dwu_try_path(struct dwu_candidates *candidates, const char *format, ...)
{
	struct dwu_disk_file disk;
	va_list arguments;
	char *path;
	int err;

	if (candidates->found)
		return;
	va_start(arguments, format);
	path = kvasprintf(GFP_KERNEL, format, arguments);
	va_end(arguments);
	err = path ? dwu_disk_open(&disk, path) : -ENOMEM;
	if (err) {
		note_open_failure(candidates, path, err);
	} else {
		dwu_try_file(candidates, &disk.file, path);
		dwu_disk_close(&disk);
	}
	kfree(path);
}

static char *explain(const struct dwu_candidates *candidates)
{
	const char *cause = candidates->cause ?: "no debug file was found";
	const char *remedy = remedies[candidates->miss];

	if (!candidates->wanted->id.size && candidates->wanted->is_module) {
		cause = "it has no build ID";
		remedy = "link it with --build-id and load it again";
	} else if (!candidates->wanted->id.size) {
		cause = "its build ID cannot be read from /sys/kernel/notes";
		remedy = "mount sysfs";
	}
	return kasprintf(GFP_KERNEL, "%s; %s, then write rescan to /proc/dwunwind/control", cause,
			 remedy);
}

struct dwu_debug *dwu_candidates_finish(struct dwu_candidates *candidates)
{
	struct dwu_debug *debug = candidates->found;

	if (!debug) {
		debug = dwu_alloc(1, sizeof(*debug));
		if (debug)
			debug->origin = explain(candidates);
	}
	kfree(candidates->cause);
	if (debug && debug->origin)
		return debug;
	dwu_debug_free(debug);
	return NULL;
}
