// SPDX-License-Identifier: GPL-2.0-only

#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/escape.h"
#include "tools/dwunwind/util.h"

void *dwu_must(void *allocation)
{
	if (!allocation)
		errx(EXIT_FAILURE, "out of memory");
	return allocation;
}

char *dwu_format(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	return dwu_must(text);
}

bool dwu_starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool dwu_ends_with(const char *text, const char *suffix)
{
	size_t length = strlen(text), tail = strlen(suffix);

	return length >= tail && !strcmp(text + length - tail, suffix);
}

char *dwu_printable(const char *text)
{
	size_t room = (strlen(text) + 2) * strlen("\\ooo");

	return dwu_escape(dwu_must(malloc(room)), room, text, "");
}

char *dwu_read_all(int fd)
{
	DWU_DECLARE_ARRAY(char, text) = {};
	ssize_t size;

	do {
		size = read(fd, dwu_extend(&text, BUFSIZ), BUFSIZ);
		text.count -= BUFSIZ - size;
	} while (size > 0);
	if (size) {
		free(text.at);
		return NULL;
	}
	text.at[text.count] = '\0';
	return text.at;
}

char *dwu_read_file(char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *text = fd < 0 ? NULL : dwu_read_all(fd);

	if (fd >= 0)
		close(fd);
	free(path);
	return text;
}

void dwu_make_folders(const char *folder)
{
	char *path = dwu_format("%s/", folder), *slash = path;

	while ((slash = strchr(slash + 1, '/'))) {
		*slash = '\0';
		mkdir(path, 0755);
		*slash = '/';
	}
	free(path);
}

const void *dwu_last_up_to(const void *key, const void *array, size_t count, size_t size,
			   int (*follows)(const void *key, const void *element))
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;

		if (follows(key, array + middle * size))
			count = middle;
		else
			low = middle + 1;
	}
	return low ? array + (low - 1) * size : NULL;
}

struct team {
	void (*job)(void *context, size_t index);
	void *context;
	size_t count;
	size_t next;
};

static bool cores_taken;

static void *work(void *argument)
{
	struct team *team = argument;
	size_t index;

	while ((index = __atomic_fetch_add(&team->next, 1, __ATOMIC_RELAXED)) < team->count)
		team->job(team->context, index);
	return NULL;
}

void dwu_parallel(size_t count, void (*job)(void *context, size_t index), void *context)
{
	struct team team = { job, context, count };
	pthread_t helpers[CPU_SETSIZE];
	size_t started = 0;
	cpu_set_t cores;

	if (cores_taken || count < 2 || sched_getaffinity(0, sizeof(cores), &cores)) {
		work(&team);
		return;
	}
	cores_taken = true;
	while (started + 1 < min_t(size_t, count, CPU_COUNT(&cores)) &&
	       !pthread_create(&helpers[started], NULL, work, &team))
		started++;
	work(&team);
	while (started)
		pthread_join(helpers[--started], NULL);
	cores_taken = false;
}
