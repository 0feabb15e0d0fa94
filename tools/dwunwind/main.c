// SPDX-License-Identifier: GPL-2.0-only
/* The dwunwind command: picks a subcommand. */

#include <err.h>
#include <libelf.h>

#include "portable.h"
#include "tools/dwunwind/commands.h"

static const struct command {
	const char *name;
	int (*main)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "prepare", dwu_prepare_main, "make the packs that give traces lines and arguments" },
	{ "status", dwu_status_main, "say whether the next crash will be fully decoded" },
	{ "bt", dwu_bt_main, "show the frames of threads, or of a crash" },
	{ "gdb", dwu_gdb_main, "open gdb on a thread's kernel frames, or on a crash" },
};

const char dwu_version[] = DWU_VERSION;

void dwu_exit_with_help(int option, const char *command, const char *help)
{
	if (option != 'h')
		errx(DWU_EXIT_USAGE, "'dwunwind %s --help' lists the options", command);
	fputs(help, stdout);
	exit(EXIT_SUCCESS);
}

static int usage(FILE *to, int status)
{
	size_t i;

	fputs("Usage: dwunwind COMMAND [ARGUMENT...]\n"
	      "       dwunwind --help | --version\n\nCommands:\n", to);
	for (i = 0; i < ARRAY_SIZE(commands); i++)
		fprintf(to, "  %-9s %s\n", commands[i].name, commands[i].summary);
	fputs("\n'dwunwind COMMAND --help' describes one command.\n", to);
	return status;
}

int main(int argc, char **argv)
{
	size_t i;

	if (argc < 2)
		return usage(stderr, DWU_EXIT_USAGE);
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		return usage(stdout, EXIT_SUCCESS);
	if (!strcmp(argv[1], "--version")) {
		puts("dwunwind " DWU_VERSION);
		return EXIT_SUCCESS;
	}

	elf_version(EV_CURRENT);
	for (i = 0; i < ARRAY_SIZE(commands); i++)
		if (!strcmp(argv[1], commands[i].name))
			return commands[i].main(argc - 1, argv + 1);
	errx(DWU_EXIT_USAGE, "unknown command '%s'; 'dwunwind --help' lists them", argv[1]);
}
