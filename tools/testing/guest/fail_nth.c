// SPDX-License-Identifier: GPL-2.0-only
/*
 * fail_nth N insmod|ask FILE [TEXT]: loads the file with those options, or writes the text
 * to it and reads it, with the kernel's Nth allocation failing. Exits with 3 if there were fewer.
 */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static char buffer[1 << 16];

static long act(const char *verb, const char *path, const char *text)
{
	int file;

	if (!strcmp(verb, "insmod"))
		return syscall(SYS_finit_module, open(path, O_RDONLY), text, 0);
	file = open(path, *text ? O_RDWR : O_RDONLY);
	if (*text && write(file, text, strlen(text)) < 0)
		return -1;
	while (read(file, buffer, sizeof(buffer)) > 0)
		;
	return 0;
}

int main(int count, char **arguments)
{
	int control = open("/proc/thread-self/fail-nth", O_RDWR);
	int filter = open("/proc/thread-self/make-it-fail", O_WRONLY);

	/* So that no page fault takes the failure. */
	memset(buffer, 0, sizeof(buffer));
	if (count < 4 || write(control, arguments[1], strlen(arguments[1])) < 0 ||
	    write(filter, "1", 1) < 0)
		return 3;
	act(arguments[2], arguments[3], count > 4 ? arguments[4] : "");
	memset(buffer, 0, 32);
	return pread(control, buffer, 31, 0) > 0 && atoi(buffer) ? 3 : 0;
}
