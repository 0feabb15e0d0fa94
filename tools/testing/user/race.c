// SPDX-License-Identifier: GPL-2.0-only
/* race [PID]: prints the microseconds that ways to get all stacks, or those of PID, take warm. */

#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const char *process;

static void drain(int file)
{
	static char buffer[65536];

	if (file < 0)
		err(1, "open");
	while (read(file, buffer, sizeof(buffer)) > 0)
		;
}

static void read_file(const char *path)
{
	int file = open(path, O_RDONLY);

	drain(file);
	close(file);
}

static void by_stack_files(void)
{
	glob_t found;
	size_t i;

	glob("/proc/[0-9]*/task/*/stack", GLOB_NOSORT, NULL, &found);
	for (i = 0; i < found.gl_pathc; i++)
		read_file(found.gl_pathv[i]);
	globfree(&found);
}

static void by_tasks(void)
{
	read_file("/proc/dwunwind/tasks");
}

static void by_backtrace(void)
{
	int file = open("/proc/dwunwind/backtrace", O_RDWR), id;
	char pattern[64];
	glob_t found;
	size_t i;

	sprintf(pattern, "/proc/%.16s/task/*", process);
	glob(pattern, GLOB_NOSORT, NULL, &found);
	for (i = 0; i < found.gl_pathc; i++) {
		if (sscanf(found.gl_pathv[i], "/proc/%*d/task/%d", &id) != 1 ||
		    write(file, pattern, sprintf(pattern, "%d", id)) < 0)
			err(1, "%s", found.gl_pathv[i]);
		drain(file);
	}
	globfree(&found);
	close(file);
}

static void by_tool(const char *tool)
{
	char command[160];

	sprintf(command, "exec /debian/usr/bin/%s -p %.16s >/dev/null 2>&1", tool, process);
	if (system(command))
		errx(1, "%s failed", tool);
}

static void by_eu_stack(void)
{
	by_tool("eu-stack -n 0");
}

static void by_gdb(void)
{
	by_tool("gdb -nx -batch -ex 'thread apply all bt'");
}

static long microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void measure(const char *name, void (*way)(void))
{
	long start;

	way();
	start = microseconds();
	way();
	printf("%s %ld\n", name, microseconds() - start);
}

int main(int argc, char **argv)
{
	process = argv[1];
	if (process) {
		measure("backtrace", by_backtrace);
		measure("eu-stack", by_eu_stack);
		measure("gdb", by_gdb);
	} else {
		measure("stack_files", by_stack_files);
		measure("tasks", by_tasks);
	}
	return 0;
}
