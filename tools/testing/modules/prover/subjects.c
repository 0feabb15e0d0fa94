// SPDX-License-Identifier: GPL-2.0-only
/* Functions with prologues and epilogues of every shape. */

#include <linux/math.h>
#ifdef CONFIG_X86
#include <linux/sched.h>
#include <asm/sync_core.h>
#endif

#include "prover.h"

static FRAME long callee(long value)
{
	return value + 3;
}

static FRAME long subject_leaf(long path)
{
	return path * 5 + 1;
}

/* Sets up its frame only on the slow path. */
static FRAME long subject_shrink_wrapped(long path)
{
	long first;

	if (likely(path < 2))
		return path;
	first = callee(path);
	return callee(first) + first + path;
}

/* Uses every callee-saved register of x86, and returns in several places. */
static FRAME long subject_epilogues(long path)
{
	long a = callee(path), b = callee(a), c = callee(b), d = callee(c), e = callee(d);

	if (path == 0)
		return callee(a + b);
	if (path == 1)
		return callee(c) + d;
	if (unlikely(path == 2))
		return a ^ e;
	return callee(e) + a * b + c * d + e + path;
}

static FRAME long subject_realigned(long path)
{
	long aligned[8] __aligned(64);
	char *variable = __builtin_alloca(opaque(path * 16 + 8));
	long first = callee(path);

	barrier_data(aligned);
	barrier_data(variable);
	return callee(first) + first;
}

/* Too large for arm64 to move sp and save the return address in one instruction. */
static FRAME long subject_large(long path)
{
	long room[100];

	barrier_data(room);
	room[path] = callee(path);
	barrier_data(room);
	return path;
}

/* On arm64 the kernel is usually too far away for a call, which then goes through a PLT. */
static FRAME long subject_far_call(long path)
{
	return int_sqrt(path) + path;
}

#ifdef CONFIG_X86
/* The compiler does not know that these push. */
static FRAME long subject_flags(long path)
{
	unsigned long flags = native_save_fl();

	asm volatile("push %0; popf" : : "r" (flags) : "memory", "cc");
	return path;
}

static FRAME long subject_sync_core(long path)
{
	iret_to_self();
	return path;
}
#else
/* The others sign their return address. */
static FRAME __attribute__((__target__("branch-protection=none"))) long subject_plain(long path)
{
	return callee(path) + path;
}
#endif

#define SUBJECT(name) { "subject_" #name, subject_##name }

const struct subject subjects[] = {
	SUBJECT(leaf), SUBJECT(shrink_wrapped), SUBJECT(epilogues), SUBJECT(realigned),
	SUBJECT(large), SUBJECT(far_call),
#ifdef CONFIG_X86
	SUBJECT(flags), SUBJECT(sync_core),
#else
	SUBJECT(plain),
#endif
	{}
};
