// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ledger is a folder of empty files, kernels/RELEASE/KERNEL_ID/PACK. A pack that is in no
 * ledger, such as one copied from a build server, is never deleted.
 */

#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/dwunwind/image.h"
#include "tools/dwunwind/ledger.h"
#include "tools/dwunwind/pack.h"

#define LEDGER "kernels"

static void note_packs(const char *build, const struct dwu_job *jobs, size_t nr_jobs)
{
	size_t i;

	for (i = 0; i < nr_jobs; i++) {
		char *note = dwu_pack_path(build, &jobs[i].id);

		if (jobs[i].outcome != DWU_JOB_FAILED)
			mknod(note, S_IFREG | 0644, 0);
		free(note);
	}
}

/* The headers' package may keep the folder, but this file comes and goes with the image. */
static bool is_installed(const struct dwu_system *system, const char *release)
{
	char *path = dwu_format("%s/lib/modules/%s/modules.builtin", system->root, release);
	char *running = dwu_read_file(dwu_format("%s/proc/sys/kernel/osrelease", system->root));
	bool installed = !access(path, F_OK) ||
			 (running && !strcmp(strtok(running, "\n") ?: "", release));

	free(running);
	free(path);
	return installed;
}

static bool is_obsolete(const char *note, const char *build, const struct dwu_system *system)
{
	const char *start = note + strlen(LEDGER "/");
	char *release = dwu_must(strndup(start, strcspn(start, "/")));
	bool obsolete = strcmp(release, system->release) ? !is_installed(system, release) :
							   !dwu_starts_with(note, build);

	free(release);
	return obsolete;
}

/* The pack goes first, so that an interrupted run leaves a note for the next. */
static void retire(char *note)
{
	const char *pack = strrchr(note, '/') + 1;
	char *pattern = dwu_format(LEDGER "/*/*/%s", pack);
	glob_t owners = {};

	if (!glob(pattern, 0, NULL, &owners) && owners.gl_pathc == 1)
		unlink(pack);
	unlink(note);
	rmdir(dirname(note));
	rmdir(dirname(note));
	globfree(&owners);
	free(pattern);
}

static void update_here(const struct dwu_system *system, const struct dwu_job *jobs, size_t nr_jobs)
{
	char *id = dwu_build_id_text(&jobs->id);
	char *build = dwu_format(LEDGER "/%s/%s", system->release, id);
	glob_t notes = {};
	size_t i;

	dwu_make_folders(build);
	note_packs(build, jobs, nr_jobs);
	glob(LEDGER "/*/*/*.pack", 0, NULL, &notes);
	for (i = 0; i < notes.gl_pathc; i++)
		if (is_obsolete(notes.gl_pathv[i], build, system))
			retire(notes.gl_pathv[i]);
	globfree(&notes);
	free(build);
	free(id);
}

/* From inside @folder, its name cannot be taken for a pattern. */
void dwu_ledger_update(const char *folder, const struct dwu_system *system,
		       const struct dwu_job *jobs, size_t nr_jobs)
{
	struct dwu_system absolute = *system;
	char *root = *system->root ? realpath(system->root, NULL) : strdup("");
	int before = open(".", O_PATH | O_CLOEXEC);

	absolute.root = root;
	if (root && jobs->id.size && !chdir(folder)) {
		update_here(&absolute, jobs, nr_jobs);
		if (fchdir(before))
			warn("cannot return to the working folder");
	}
	close(before);
	free(root);
}
