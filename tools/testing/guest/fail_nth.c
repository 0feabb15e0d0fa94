// SPDX-License-Identifier: GPL-2.0-only
/*
 * fail_nth N insmod|read|write FILE [TEXT]: does that with the kernel's Nth
 * allocation failing. Exits with 3 if there were fewer.
 */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static char buffer[1 << 16];

int main(int count, char **arguments)
{
	int control = open("/proc/thread-self/fail-nth", O_RDWR), file;

	/* So that no page fault takes the failure. */
	memset(buffer, 0, sizeof(buffer));
	if (count < 4 || write(control, arguments[1], strlen(arguments[1])) < 0)
		return 3;
	file = open(arguments[3], count > 4 ? O_WRONLY : O_RDONLY);
	if (!strcmp(arguments[2], "insmod"))
		syscall(SYS_finit_module, file, "", 0);
	else if (count > 4)
		write(file, arguments[4], strlen(arguments[4]));
	else
		while (read(file, buffer, sizeof(buffer) - 1) > 0)
			;
	memset(buffer, 0, 32);
	return pread(control, buffer, 31, 0) > 0 && atoi(buffer) ? 3 : 0;
}
