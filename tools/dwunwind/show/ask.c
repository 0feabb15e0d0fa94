// SPDX-License-Identifier: GPL-2.0-only

#include <err.h>
#include <fcntl.h>
#include <unistd.h>

#include "tools/dwunwind/commands.h"
#include "tools/dwunwind/show/ask.h"

#define SPACES " \t\r\n"

int dwu_parse_number(const char *text, const char *what)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (number <= 0 || number > INT_MAX || end[strspn(end, SPACES)])
		errx(DWU_EXIT_USAGE, "'%s' is no %s; give a positive number", dwu_printable(text),
		     what);
	return number;
}

static int latest_crash(void)
{
	char *status = dwu_ask_file("status"), *line = strstr(status, "\ncrashes: ");
	int latest = line ? atoi(strchr(line, ' ')) : 0;

	if (!latest)
		errx(EXIT_FAILURE, "there has been no Oops or WARN since the module was loaded");
	free(status);
	return latest;
}

int dwu_parse_crash(const char *text)
{
	char word[8], more;

	if (sscanf(text, "%7s %c", word, &more) == 1 && !strcmp(word, "last"))
		return latest_crash();
	return dwu_parse_number(text, "crash number");
}

static int open_file(const char *name, int flags)
{
	char *path = dwu_format(DWU_PROC "/%s", name);
	int fd = open(path, flags | O_CLOEXEC);

	if (fd < 0 && access(DWU_PROC, F_OK))
		errx(EXIT_FAILURE, "the module is not loaded; run 'modprobe dwunwind' as root");
	if (fd < 0)
		errx(EXIT_FAILURE, "cannot open %s: %m; %s", path,
		     errno == ENOENT ? "load the module of this version" : "run this as root");
	free(path);
	return fd;
}

/* Return NULL if there is no such thread or crash. */
static char *read_answer(int fd)
{
	char *text = dwu_read_all(fd);

	if (!text && errno == EPERM)
		errx(EXIT_FAILURE, "the kernel withholds registers and memory: %s",
		     "set kernel.kptr_restrict to 1, or boot without lockdown=confidentiality");
	if (!text && errno != ESRCH)
		err(EXIT_FAILURE, "cannot read from " DWU_PROC);
	return text;
}

char *dwu_ask_file(const char *name)
{
	int fd = open_file(name, O_RDONLY);
	char *text = dwu_must(read_answer(fd));

	close(fd);
	return text;
}

/* The descriptor is kept, and with it what the module has read of a program's files. */
static char *ask_about(bool with_registers, const char *kind, int number)
{
	static int descriptors[2];
	int *fd = &descriptors[with_registers];

	*fd = *fd ?: open_file(with_registers ? "registers" : "backtrace", O_RDWR);
	return dprintf(*fd, "%s%d", kind, number) < 0 ? NULL : read_answer(*fd);
}

char *dwu_ask_thread(int id, bool with_registers)
{
	return ask_about(with_registers, "", id);
}

void dwu_warn_no_thread(int id)
{
	warnx("there is no thread %d; 'ps -eL' lists them", id);
}

static char *cut_out_crash(int number)
{
	char *heading = dwu_format("Crash %d: ", number), *all = dwu_ask_file("crashes");
	char *entry = NULL, *start, *end;

	for (start = all; !entry && (end = strstr(start, "\n\n")); start = end + 2)
		if (dwu_starts_with(start, heading))
			entry = dwu_must(strndup(start, end + 1 - start));
	free(heading);
	free(all);
	return entry;
}

char *dwu_ask_crash(int number, bool with_registers)
{
	char *text = with_registers ? ask_about(true, "crash ", number) : cut_out_crash(number);

	if (!text)
		errx(EXIT_FAILURE, "crash %d is not kept; the latest is %d, and %s has them all",
		     number, latest_crash(), DWU_PROC "/crashes");
	return text;
}
