// SPDX-License-Identifier: GPL-2.0-only
/* `dwunwind prepare`: decides which objects need packs, and reports how it went. */

#include <err.h>
#include <fcntl.h>
#include <getopt.h>
#include <glob.h>
#include <signal.h>
#include <unistd.h>

#include "tools/dwunwind/commands.h"
#include "tools/dwunwind/ledger.h"
#include "tools/dwunwind/pack.h"

struct preparation {
	struct dwu_system system;
	const char *output;
	bool all;
	DWU_DECLARE_ARRAY(struct dwu_job, jobs);
	size_t done;
};

static const char help[] =
	"Usage: dwunwind prepare [OPTION...] [FILE...]\n"
	"Make the packs that give traces their lines, inline frames and arguments: for each\n"
	"vmlinux or module FILE, or else for the running kernel and its loaded modules.\n\n"
	"  -a, --all             cover every installed module\n"
	"  -o, --output DIR      write the packs to DIR instead of " DWU_PACKS "\n"
	"  -k, --kernel RELEASE  take that installed kernel instead of the running one\n"
	"  -r, --root DIR        take the system that is mounted at DIR\n"
	"  -h, --help            show this text\n";

static void parse_options(struct preparation *preparation, int argc, char **argv)
{
	static const struct option options[] = {
		{ "all", no_argument, NULL, 'a' },
		{ "output", required_argument, NULL, 'o' },
		{ "kernel", required_argument, NULL, 'k' },
		{ "root", required_argument, NULL, 'r' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int option;

	while ((option = getopt_long(argc, argv, "ao:k:r:h", options, NULL)) != -1) {
		switch (option) {
		case 'a':
			preparation->all = true;
			break;
		case 'o':
			preparation->output = optarg;
			break;
		case 'k':
			preparation->system.release = optarg;
			break;
		case 'r':
			preparation->system.root = optarg;
			break;
		default:
			dwu_exit_with_help(option, "prepare", help);
		}
	}
	if (preparation->all && optind < argc)
		errx(DWU_EXIT_USAGE, "give either --all or files");
}

static void make_folder(const char *folder)
{
	dwu_make_folders(folder);
	if (access(folder, W_OK | X_OK))
		errx(EXIT_FAILURE, "cannot write to %s: %m; run as root, or give another --output",
		     folder);
}

/* elfutils maps the files that it reads. */
static void on_vanished_page(int number)
{
	static const char message[] =
		"dwunwind: a debug file shrank, or its disk failed, as it was read; try again\n";

	while (write(STDERR_FILENO, message, strlen(message)) < 0 && errno == EINTR)
		;
	_exit(EXIT_FAILURE);
}

static void add_file(struct preparation *preparation, const char *path)
{
	*dwu_append(&preparation->jobs) =
		(struct dwu_job){ dwu_module_name(path) ?: DWU_VMLINUX, path };
}

static void add_loaded_modules(struct preparation *preparation)
{
	char *pattern = dwu_format("%s/sys/module/*/initstate", preparation->system.root);
	glob_t loaded = {};
	size_t i;

	glob(pattern, 0, NULL, &loaded);
	for (i = 0; i < loaded.gl_pathc; i++) {
		struct dwu_job job = {};

		*strrchr(loaded.gl_pathv[i], '/') = '\0';
		job.name = dwu_must(strdup(basename(loaded.gl_pathv[i])));
		if (dwu_loaded_build_id(&preparation->system, job.name, &job.id))
			*dwu_append(&preparation->jobs) = job;
		else
			warnx("%s: it has no build ID; link it with --build-id", job.name);
	}
	globfree(&loaded);
	free(pattern);
}

static void add_system(struct preparation *preparation)
{
	const struct dwu_system *system = &preparation->system;
	struct dwu_job kernel = { DWU_VMLINUX };

	if (system->running)
		dwu_loaded_build_id(system, DWU_VMLINUX, &kernel.id);
	*dwu_append(&preparation->jobs) = kernel;
	if (system->running && !preparation->all)
		add_loaded_modules(preparation);
	dwu_for_each(file, &system->modules)
		if (preparation->all && file->installed)
			add_file(preparation, file->path);
}

static void run_job(struct preparation *preparation, struct dwu_job *job)
{
	size_t done;

	dwu_job_run(job, &preparation->system, preparation->output);
	done = __atomic_add_fetch(&preparation->done, 1, __ATOMIC_RELAXED);
	if (isatty(STDERR_FILENO))
		fprintf(stderr, "%zu of %zu: %s\033[K\r", done, preparation->jobs.count, job->name);
}

static void run_shared_job(void *context, size_t index)
{
	struct preparation *preparation = context;

	if (!preparation->jobs.at[index].alone)
		run_job(preparation, &preparation->jobs.at[index]);
}

/* A kernel has all the cores to itself. Modules get one each. */
static void run_jobs(struct preparation *preparation)
{
	dwu_for_each(job, &preparation->jobs) {
		job->alone = preparation->jobs.count == 1 || !strcmp(job->name, DWU_VMLINUX);
		if (job->alone)
			run_job(preparation, job);
	}
	dwu_parallel(preparation->jobs.count, run_shared_job, preparation);
	if (isatty(STDERR_FILENO))
		fputs("\033[K", stderr);
}

static bool says_the_same(const struct dwu_job *a, const struct dwu_job *b)
{
	return a->message && b->message && !strcmp(a->message, b->message);
}

/* Without a debug package every module has the same complaint, and it is made once. */
static void print_messages(struct preparation *preparation)
{
	const struct dwu_job *end = preparation->jobs.at + preparation->jobs.count;
	struct dwu_job *other;

	dwu_for_each(job, &preparation->jobs) {
		if (!job->message)
			continue;
		fprintf(stderr, "dwunwind: %s", job->path ?: job->name);
		for (other = job + 1; other < end; other++) {
			if (says_the_same(job, other)) {
				fprintf(stderr, ", %s", other->name);
				free(other->message);
				other->message = NULL;
			}
		}
		fprintf(stderr, ": %s\n", job->message);
	}
}

static void ask_for_rescan(const struct dwu_system *system)
{
	char *path = dwu_format("%s/proc/dwunwind/control", system->root);
	int fd = open(path, O_WRONLY | O_CLOEXEC);

	if (fd >= 0 && dprintf(fd, "rescan\n") < 0)
		warn("the module could not look for the new packs");
	if (fd >= 0)
		close(fd);
	free(path);
}

int dwu_prepare_main(int argc, char **argv)
{
	static struct preparation preparation = { .system.root = "" };
	size_t count[DWU_NR_OUTCOMES] = {};
	bool whole_system;

	parse_options(&preparation, argc, argv);
	preparation.output = preparation.output ?:
			     dwu_format("%s" DWU_PACKS, preparation.system.root);
	make_folder(preparation.output);
	dwu_packs_remove_unfinished(preparation.output);
	signal(SIGBUS, on_vanished_page);
	dwu_system_init(&preparation.system);
	dwu_system_list_modules(&preparation.system);
	whole_system = optind == argc;
	if (whole_system)
		add_system(&preparation);
	while (optind < argc)
		add_file(&preparation, argv[optind++]);

	run_jobs(&preparation);
	print_messages(&preparation);
	if (whole_system)
		dwu_ledger_update(preparation.output, &preparation.system, preparation.jobs.at,
				  preparation.jobs.count);
	dwu_for_each(job, &preparation.jobs)
		count[job->outcome]++;
	if (count[DWU_JOB_WRITTEN] || count[DWU_JOB_CURRENT])
		ask_for_rescan(&preparation.system);
	printf("%s: %zu written, %zu up to date, %zu failed\n", preparation.output,
	       count[DWU_JOB_WRITTEN], count[DWU_JOB_CURRENT], count[DWU_JOB_FAILED]);
	return count[DWU_JOB_FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}
