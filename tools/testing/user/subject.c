// SPDX-License-Identifier: GPL-2.0-only
/* Call chains that are known by construction. A scene rests, or stops to be single-stepped. */

#include <alloca.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "subject.h"

#define STACK_SIZE	(256 * 1024)
#define keep(pointer)	asm volatile("" :: "r"(pointer) : "memory")

static long number;

static void say_ready(void)
{
	pid_t thread = syscall(SYS_gettid);

	if (write(READY_FD, &thread, sizeof(thread)) < 0)
		_exit(1);
}

FRAME void rest(void)
{
	say_ready();
	while (pause())
		;
}

/* Single-stepping starts at the first of these, and ends at the second. */
static void mark(void)
{
	syscall(SYS_kill, getpid(), SIGSTOP);
}

static void handle(int signal, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = SA_ONSTACK };

	sigaction(signal, &action, NULL);
}

static FRAME void resting_handler(int signal)
{
	rest();
	no_tail_call();
}

static FRAME void faulting_handler(int signal)
{
	faulting_leaf();
	no_tail_call();
}

static FRAME void returning_handler(int signal)
{
}

static FRAME void nothing(void)
{
}

#define SCENE(name, ...)			\
static FRAME void name##_scene(void)		\
{						\
	__VA_ARGS__;				\
	no_tail_call();				\
}

SCENE(library, through_library(rest))
SCENE(remember, remembering(rest))
SCENE(expression, by_expression(rest))
SCENE(endless, endless_expression(rest))
SCENE(own_caller, own_caller(rest))
SCENE(wild_cfa, wild_cfa(rest))
SCENE(leaf, faulting_leaf())
SCENE(bad_call, ((void (*)(void))number)())
SCENE(lazy, mark(), through_library(nothing), mark())
SCENE(sigreturn, handle(SIGUSR1, returning_handler), mark(), raise(SIGUSR1), mark())
SCENE(locked, say_ready(), mmap(NULL, 1, PROT_READ, MAP_SHARED, open("/dev/victim", O_RDONLY), 0))

static FRAME void __attribute__((__noreturn__)) never_returns(void)
{
	for (;;)
		rest();
}

static FRAME void noreturn_scene(void)
{
	long room[5];

	keep(room);
	never_returns();
}

static FRAME void __attribute__((__cold__)) rarely(void)
{
}

static FRAME void cold_scene(void)
{
	nothing();
	if (!number) {
		rarely();
		rest();
	}
	nothing();
	no_tail_call();
}

static FRAME void realigned(void (*callback)(void))
{
	long aligned[8] __attribute__((__aligned__(64)));

	keep(aligned);
	keep(alloca(number + 24));
	callback();
	no_tail_call();
}

SCENE(realigned, mark(), realigned(nothing), mark())

/* Single-stepping is too slow for the last of these ever to get a consistent time. */
static FRAME void vdso_scene(void)
{
	struct timespec now;

	mark();
	clock_getres(CLOCK_MONOTONIC, &now);
	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	clock_gettime(CLOCK_MONOTONIC, &now);
	mark();
}

static int compare_words(const void *left, const void *right)
{
	return strcmp(left, right);
}

static FRAME void libc_scene(void)
{
	char words[][8] = { "pear", "0x1725", "apple" };

	mark();
	qsort(words, 3, sizeof(*words), compare_words);
	number = strtol(words[0], NULL, 0);
	keep(strchr(words[1], number));
	mark();
}

static FRAME void run_copy(const char *code)
{
	char *copy = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(copy, code, end_of_code - code);
	__builtin___clear_cache(copy, copy + 4096);
	((void (*)(void (*)(void)))copy)(rest);
	no_tail_call();
}

SCENE(jit, run_copy(number ? looping_code : returning_code))

/* 16 KiB for every four frames. */
static FRAME void recurse(long depth, void (*innermost)(void))
{
	char room[4096];

	memset(room, 1, sizeof(room));
	keep(room);
	if (depth)
		recurse(depth - 1, innermost);
	else
		innermost();
	no_tail_call();
}

static FRAME void spin(void)
{
	struct timespec now;

	say_ready();
	while (!clock_gettime(CLOCK_MONOTONIC, &now))
		;
}

static FRAME void doze(void)
{
	say_ready();
	while (!usleep(100))
		;
}

static FRAME void provoke(void)
{
	int victim = open("/dev/victim", O_WRONLY);

	while (number-- && write(victim, "task warn", 9) > 0)
		;
}

SCENE(deep, recurse(number, rest))
SCENE(spin, recurse(number, spin))
SCENE(doze, recurse(number, doze))
SCENE(warn, provoke())

static FRAME void *alternate_thread(void *stack)
{
	stack_t alternate = { .ss_sp = stack, .ss_size = STACK_SIZE };

	sigaltstack(&alternate, NULL);
	handle(SIGUSR1, faulting_handler);
	raise(SIGUSR1);
	return NULL;
}

/* The alternate stack lies above the thread's own if the number is 1, and below it if 0. */
static FRAME void alternate_scene(void)
{
	static char stacks[2][STACK_SIZE] __attribute__((__aligned__(4096)));
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstack(&attributes, stacks[!number], STACK_SIZE);
	pthread_create(&thread, &attributes, alternate_thread, stacks[number]);
	pthread_join(thread, NULL);
}

static FRAME void *idle_thread(void *barrier)
{
	pthread_barrier_wait(barrier);
	while (pause())
		;
	return NULL;
}

static FRAME void threads_scene(void)
{
	pthread_barrier_t barrier;
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_barrier_init(&barrier, NULL, number);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	while (--number)
		if (pthread_create(&thread, &attributes, idle_thread, &barrier))
			_exit(1);
	pthread_barrier_wait(&barrier);
	rest();
	no_tail_call();
}

static FRAME void *brief_thread(void *unused)
{
	return NULL;
}

static FRAME void churn_scene(void)
{
	pthread_t thread;

	while (!pthread_create(&thread, NULL, brief_thread, NULL))
		pthread_join(thread, NULL);
}

static FRAME void chain_b(void (*scene)(void))
{
	scene();
	no_tail_call();
}

static FRAME void chain_a(void (*scene)(void))
{
	chain_b(scene);
	no_tail_call();
}

#define ENTRY(name) { #name, name##_scene }

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} scenes[] = {
		ENTRY(library), ENTRY(remember), ENTRY(expression), ENTRY(endless),
		ENTRY(own_caller), ENTRY(wild_cfa), ENTRY(leaf), ENTRY(bad_call), ENTRY(lazy),
		ENTRY(sigreturn), ENTRY(locked), ENTRY(noreturn), ENTRY(cold), ENTRY(realigned),
		ENTRY(vdso), ENTRY(libc), ENTRY(jit), ENTRY(deep), ENTRY(spin), ENTRY(doze),
		ENTRY(warn), ENTRY(alternate), ENTRY(threads), ENTRY(churn),
	};
	size_t i;

	number = argc > 2 ? strtol(argv[2], NULL, 0) : 0;
	handle(SIGSEGV, resting_handler);
	for (i = 0; argc > 1 && i < sizeof(scenes) / sizeof(*scenes); i++)
		if (!strcmp(scenes[i].name, argv[1]))
			chain_a(scenes[i].run);
	return 0;
}
