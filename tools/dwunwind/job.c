// SPDX-License-Identifier: GPL-2.0-only

#include <unistd.h>

#include "tools/dwunwind/job.h"
#include "tools/dwunwind/pack.h"
#include "tools/dwunwind/search.h"

static void note_gaps(struct dwu_job *job, struct dwu_map *map, const struct dwu_hunt *shared)
{
	if (shared->miss && !map->shared) {
		free(map->gap);
		map->gap = dwu_format("names are in the shared debug file %s", shared->miss);
	}
	if (map->gap)
		job->message = dwu_format("the pack is incomplete: %s", map->gap);
}

static int convert(struct dwu_job *job, struct dwu_hunt *hunt, const char *path)
{
	struct dwu_image *image = &hunt->debug;
	struct dwu_symbol_index symbols;
	struct dwu_map map = {
		.image = image,
		.symbols = &symbols,
		.show_progress = job->alone && isatty(STDERR_FILENO),
	};
	struct dwu_hunt shared = {};
	int err = dwu_elf_load_symbols(&image->elf) ?: dwu_image_load_dwarf(image);

	if (err)
		return err;
	if (dwu_hunt_shared_file(&shared, hunt->system, image) && shared.debug.path &&
	    !dwu_image_load_dwarf(&shared.debug))
		map.shared = &shared.debug;
	dwu_symbol_index_init(&symbols, &image->elf);
	err = dwu_map_build(&map);
	/* That would be the cause of any other failure, too. */
	err = dwu_image_check_unchanged(image) ?: err;
	if (!err) {
		note_gaps(job, &map, &shared);
		err = dwu_pack_write(path, &map, hunt->stripped.path ? &hunt->stripped : NULL);
	}
	dwu_map_free(&map);
	dwu_symbol_index_free(&symbols);
	dwu_hunt_end(&shared);
	return err;
}

static bool fail(struct dwu_job *job, char *message)
{
	free(job->message);
	job->message = message;
	job->outcome = DWU_JOB_FAILED;
	return false;
}

/* Learn which build is wanted. Without a file or an ID, whatever file is found says. */
static bool identify(struct dwu_job *job, struct dwu_hunt *hunt)
{
	if (job->path && dwu_image_open(&hunt->debug, job->path))
		return fail(job, dwu_format("%s", hunt->debug.error.text));
	if (!job->path && !job->id.size && !dwu_hunt_debug_file(hunt))
		return fail(job, dwu_hunt_explain(hunt));
	hunt->id = hunt->debug.path ? hunt->debug.id : job->id;
	return true;
}

static bool find_dwarf(struct dwu_job *job, struct dwu_hunt *hunt)
{
	if (hunt->debug.path && dwu_image_has_dwarf(&hunt->debug))
		return true;
	dwu_image_close(&hunt->debug);
	if (job->path && dwu_image_open(&hunt->stripped, job->path))
		return fail(job, dwu_format("%s", hunt->stripped.error.text));
	return dwu_hunt_debug_file(hunt) || fail(job, dwu_hunt_explain(hunt));
}

static void bring_up_to_date(struct dwu_job *job, struct dwu_hunt *hunt, const char *output)
{
	char *path = dwu_pack_path(output, &hunt->id);

	job->id = hunt->id;
	job->outcome = dwu_pack_is_current(path, &hunt->id) ? DWU_JOB_CURRENT : DWU_JOB_WRITTEN;
	if (job->outcome == DWU_JOB_WRITTEN && find_dwarf(job, hunt) && convert(job, hunt, path)) {
		if (job->path && !strcmp(job->path, hunt->debug.path))
			fail(job, dwu_format("%s", hunt->debug.error.text));
		else
			fail(job, dwu_format("%s: %s", hunt->debug.path, hunt->debug.error.text));
	}
	free(path);
}

void dwu_job_run(struct dwu_job *job, const struct dwu_system *system, const char *output)
{
	struct dwu_hunt hunt = { .system = system, .name = job->name };

	if (identify(job, &hunt))
		bring_up_to_date(job, &hunt, output);
	dwu_hunt_end(&hunt);
}
