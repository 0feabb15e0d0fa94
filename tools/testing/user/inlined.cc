// SPDX-License-Identifier: GPL-2.0-only
// Three threads sleep below an inline function, and the first in a signal handler.

#include <csignal>
#include <pthread.h>
#include <unistd.h>

namespace shop {

struct Till {
	int sales;
	void serve(long customers);
};

static inline __attribute__((always_inline)) void wait_for_customer(Till *till)
{
	till->sales += pause(); // wait_for_customer
}

__attribute__((noinline)) void Till::serve(long customers)
{
	while (customers--)
		wait_for_customer(this); // serve
}

}

static shop::Till till;

static void *clerk(void *customers)
{
	till.serve((long)customers); // clerk
	return nullptr;
}

static void on_signal(int number)
{
	till.serve(number); // on_signal
	till.sales++;
}

int main()
{
	pthread_t thread;

	for (long customers = 1; customers <= 3; customers++)
		pthread_create(&thread, nullptr, clerk, (void *)customers);
	signal(SIGILL, on_signal);
	signal(SIGTRAP, on_signal);
	till.sales = 0;
	__builtin_trap(); // main
}
