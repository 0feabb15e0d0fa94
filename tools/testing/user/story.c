// SPDX-License-Identifier: GPL-2.0-only
/* A timer's signal interrupts a leaf function, and its handler writes to the sample driver. */

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

#include "subject.h"

static int device;
static _Atomic unsigned long rounds;

static FRAME void on_alarm(int signal)
{
	if (rounds)
		_exit(write(device, "7", 1) < 0);
}

static FRAME void crunch_numbers(void)
{
	do
		__atomic_store_n(&rounds, rounds + 1, __ATOMIC_RELAXED);
	while (rounds);
}

int main(void)
{
	struct itimerval often = { { .tv_usec = 10000 }, { .tv_usec = 10000 } };

	device = open("/dev/demo", O_WRONLY);
	signal(SIGALRM, on_alarm);
	setitimer(ITIMER_REAL, &often, NULL);
	crunch_numbers();
	return EXIT_FAILURE;
}
