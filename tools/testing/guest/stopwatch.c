// SPDX-License-Identifier: GPL-2.0-only
/*
 * Prints the CPU time, in nanoseconds, of a piece of work:
 *   stopwatch insmod FILE [OPTIONS]
 *   stopwatch syscalls COUNT
 */

#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static void lap(const char *name)
{
	static long long last;
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	if (name)
		printf("%s=%lld\n", name, now.tv_sec * 1000000000LL + now.tv_nsec - last);
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	last = now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void read_all(const char *path)
{
	static char buffer[1 << 16];
	int file = open(path, O_RDONLY);

	while (read(file, buffer, sizeof(buffer)) > 0)
		;
	close(file);
}

static void system_calls(long count)
{
	struct stat status;

	lap(NULL);
	while (count--) {
		getppid();
		stat("/tmp", &status);
		read_all("/proc/version");
	}
	lap("syscalls");
}

int main(int count, char **arguments)
{
	if (count < 3)
		return 2;
	if (!strcmp(arguments[1], "syscalls")) {
		system_calls(atol(arguments[2]));
	} else {
		int file = open(arguments[2], O_RDONLY);

		lap(NULL);
		if (syscall(SYS_finit_module, file, count > 3 ? arguments[3] : "", 0))
			err(1, "%s", arguments[2]);
		lap("insmod");
	}
	return 0;
}
