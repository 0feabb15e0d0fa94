// SPDX-License-Identifier: GPL-2.0-only
/*
 * probe MODE COUNT PROGRAM [ARGUMENT...] starts a program and prints its traces.
 *
 *   sleeping  once it is ready and asleep
 *   running   COUNT times once it is ready, without stopping it
 *   step      at each of up to COUNT instructions between its two marks
 *   stops     at COUNT random stops: all its threads, its maps, and what eu-stack finds
 *   leave     nothing but the id of its thread, once that sleeps; it is left there
 */

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subject.h"

static int backtrace_file, ready[2];
static pid_t child;

static void copy_out(int file)
{
	static char buffer[65536];
	ssize_t size;

	while ((size = read(file, buffer, sizeof(buffer))) > 0)
		fwrite(buffer, 1, size, stdout);
	if (size < 0)
		err(1, "read");
}

static void dump(pid_t thread)
{
	char id[16];

	if (write(backtrace_file, id, sprintf(id, "%d", thread)) < 0)
		err(1, "choosing %d", thread);
	copy_out(backtrace_file);
}

static int open_proc(pid_t thread, const char *name)
{
	char path[64];
	int file;

	sprintf(path, "/proc/%d/%s", thread, name);
	file = open(path, O_RDONLY);
	if (file < 0)
		err(1, "%s", path);
	return file;
}

static pid_t wait_until_ready(void)
{
	pid_t thread;

	if (read(ready[0], &thread, sizeof(thread)) != sizeof(thread))
		errx(1, "the program ended before it was ready");
	return thread;
}

/* Whether it is in a sleep that lasts: an interruptible one, or that of victim's mmap. */
static bool is_asleep(pid_t thread)
{
	char status[1024] = "", wchan[64] = "";
	int files[] = { open_proc(thread, "status"), open_proc(thread, "wchan") };

	if (read(files[0], status, sizeof(status) - 1) < 0 ||
	    read(files[1], wchan, sizeof(wchan) - 1) < 0)
		err(1, "the state of %d", thread);
	close(files[0]);
	close(files[1]);
	return strstr(status, "State:\tS") || strstr(wchan, "victim_mmap");
}

static pid_t wait_until_asleep(void)
{
	pid_t thread = wait_until_ready();

	while (!is_asleep(thread))
		usleep(1000);
	return thread;
}

static int next_stop(int options)
{
	int status;

	if (waitpid(child, &status, options) < 0 || !WIFSTOPPED(status))
		errx(1, "the program ended");
	return WSTOPSIG(status);
}

static void step(int count)
{
	long signal;

	next_stop(0);
	ptrace(PTRACE_CONT, child, 0, 0);
	next_stop(0);
	for (signal = SIGTRAP; count-- && signal != SIGSTOP; signal = next_stop(0)) {
		dump(child);
		ptrace(PTRACE_SINGLESTEP, child, 0, signal == SIGTRAP ? 0 : signal);
	}
}

static void compare_at_stop(void)
{
	DIR *threads = fdopendir(open_proc(child, "task"));
	int maps = open_proc(child, "maps");
	struct dirent *entry;
	char command[64];

	puts("@stop");
	while ((entry = readdir(threads)))
		if (atoi(entry->d_name))
			dump(atoi(entry->d_name));
	puts("@maps");
	copy_out(maps);
	puts("@eu-stack");
	fflush(stdout);
	sprintf(command, "exec /debian/usr/bin/eu-stack -q -n 1024 -p %d", child);
	if (system(command) < 0)
		err(1, "eu-stack");
	closedir(threads);
	close(maps);
}

static void stop_at_random(int count)
{
	sleep(1);
	while (count--) {
		usleep(5000 + random() % 30000);
		kill(child, SIGSTOP);
		next_stop(WUNTRACED);
		compare_at_stop();
		kill(child, SIGCONT);
	}
}

/* Returns once the program has been executed. */
static void start(char **command, bool traced)
{
	child = vfork();
	if (child)
		return;
	if (traced)
		ptrace(PTRACE_TRACEME, 0, 0, 0);
	dup2(ready[1], READY_FD);
	dup2(STDERR_FILENO, STDOUT_FILENO);
	execvp(*command, command);
	_exit(127);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 3 ? argv[1] : "";
	int count = *mode ? atoi(argv[2]) : 0;

	backtrace_file = open("/proc/dwunwind/backtrace", O_RDWR | O_CLOEXEC);
	if (!*mode || backtrace_file < 0 || pipe2(ready, O_CLOEXEC))
		err(2, "usage: probe MODE COUNT PROGRAM [ARGUMENT...], with dwunwind loaded");
	start(argv + 3, !strcmp(mode, "step"));
	close(ready[1]);
	if (!strcmp(mode, "leave"))
		return printf("%d\n", wait_until_asleep()) < 0;
	if (!strcmp(mode, "sleeping"))
		dump(wait_until_asleep());
	else if (!strcmp(mode, "step"))
		step(count);
	else if (!strcmp(mode, "stops"))
		stop_at_random(count);
	else
		for (wait_until_ready(); count--; usleep(random() % 500))
			dump(child);
	kill(child, SIGKILL);
	return waitpid(child, NULL, 0) < 0;
}
