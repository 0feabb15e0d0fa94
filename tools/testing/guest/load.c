// SPDX-License-Identifier: GPL-2.0-only
/* Keeps the kernel busy with system calls, page faults, file systems and loopback networking. */

#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char buffer[32768];

static void ignore(int number)
{
	(void)number;
}

static void system_calls(void)
{
	int ends[2];

	for (int i = 0; i < 200; i++)
		getppid();
	signal(SIGUSR1, ignore);
	raise(SIGUSR1);
	if (pipe(ends))
		return;
	while (write(ends[1], buffer, 512) < 0 || read(ends[0], buffer, 512) < 0)
		;
	close(ends[0]);
	close(ends[1]);
}

static void page_faults(void)
{
	size_t size = 64 * 4096;
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		return;
	for (size_t at = 0; at < size; at += 4096)
		pages[at] = 1;
	if (!fork())
		_exit(pages[0]++);
	wait(NULL);
	munmap(pages, size);
}

static void read_file(int folder, const char *name)
{
	int file = openat(folder, name, O_RDONLY);

	posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
	for (int i = 0; i < 4 && read(file, buffer, sizeof(buffer)) > 0; i++)
		;
	close(file);
}

static void file_systems(void)
{
	DIR *folder = opendir("/usr/lib/debug/boot");
	char name[32];
	int file;

	snprintf(name, sizeof(name), "/tmp/load.%d", getpid());
	file = open(name, O_CREAT | O_WRONLY, 0600);
	if (write(file, buffer, sizeof(buffer)) > 0)
		read_file(AT_FDCWD, name);
	close(file);
	unlink(name);
	read_file(AT_FDCWD, "/proc/self/status");
	for (struct dirent *entry; folder && (entry = readdir(folder));)
		read_file(dirfd(folder), entry->d_name);
	if (folder)
		closedir(folder);
}

/* The small test kernels have no network, and there every call fails. */
static void networking(void)
{
	struct sockaddr_in address = { AF_INET, 0, { htonl(INADDR_LOOPBACK) }, {} };
	int listener = socket(AF_INET, SOCK_STREAM, 0), client = socket(AF_INET, SOCK_STREAM, 0);
	struct linger at_once = { 1, 0 };
	socklen_t size = sizeof(address);

	if (!bind(listener, &address, size) && !listen(listener, 1) &&
	    !getsockname(listener, &address, &size) && !connect(client, &address, size)) {
		int server = accept(listener, NULL, NULL);

		for (int i = 0; i < 8 && write(client, buffer, 4096) > 0; i++)
			recv(server, buffer, 4096, MSG_WAITALL);
		setsockopt(client, SOL_SOCKET, SO_LINGER, &at_once, sizeof(at_once));
		close(server);
	}
	close(client);
	close(listener);
}

/* With an argument it stops after that many rounds. */
int main(int count, char **arguments)
{
	long rounds = count > 1 ? atol(arguments[1]) : -1;

	while (rounds--) {
		system_calls();
		page_faults();
		file_systems();
		networking();
	}
	return 0;
}
