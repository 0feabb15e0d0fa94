// SPDX-License-Identifier: GPL-2.0-only
/* The ways to crash, or else to have a trace printed. */

#include <linux/prandom.h>
#include <linux/printk.h>
#include <linux/sched.h>
#include <linux/stacktrace.h>
#include <linux/string.h>

#include "victim.h"

static FRAME void leaf(long *target)
{
	WRITE_ONCE(*target, 1);
}

static FRAME void act_leaf(void)
{
	leaf(opaque(UNMAPPED));
	no_tail_call();
}

static FRAME void act_null_call(void)
{
	opaque((void (*)(void))NULL)();
	no_tail_call();
}

static FRAME void act_wild_call(void)
{
	opaque((void (*)(void))0xffffa12345678000UL)();
	no_tail_call();
}

static FRAME void act_memcpy(void)
{
	static const char source[256] = "not all zeros";

	memcpy(opaque(UNMAPPED), source, opaque(sizeof(source)));
	no_tail_call();
}

static FRAME void __noreturn never_returns(long *target)
{
	for (;;)
		WRITE_ONCE(*target, 1);
}

/* Its return address is the first byte after it, and after its section. */
static FRAME void __section(".text.last") act_noreturn(void)
{
	long room[5] = {};

	barrier_data(room);
	never_returns(opaque(UNMAPPED));
}

/* GCC 12 misaligns a cold function, which arm64 cannot trace. */
static FRAME notrace void __attribute__((__cold__)) rarely(long value)
{
	barrier();
}

static FRAME long hot(long value)
{
	return value + 1;
}

/* The call to a cold function moves the branch, with the fault, to act_cold.cold. */
static FRAME void act_cold(void)
{
	long first = hot(1), second = hot(first);

	if (hot(second) == 4) {
		rarely(first);
		WRITE_ONCE(*opaque((long *)UNMAPPED), second);
	}
	hot(first + second);
	no_tail_call();
}

/* An aligned local and a variable size make GCC describe the frame with expressions. */
static FRAME void act_realigned(void)
{
	long aligned[8] __aligned(64);
	char *variable = __builtin_alloca(opaque(24UL));

	barrier_data(aligned);
	barrier_data(variable);
	leaf(opaque(UNMAPPED));
	no_tail_call();
}

static FRAME void act_warn(void)
{
	WARN_ON(opaque(1));
	no_tail_call();
}

static FRAME void act_bug(void)
{
	BUG_ON(opaque(1));
	no_tail_call();
}

static FRAME void act_panic(void)
{
	panic("on request");
}

static FRAME void act_dump(void)
{
	dump_stack();
	no_tail_call();
}

static FRAME void act_dump_as_notice(void)
{
	dump_stack_lvl(KERN_NOTICE);
	no_tail_call();
}

static FRAME void act_sleep(void)
{
	schedule_timeout_uninterruptible(MAX_SCHEDULE_TIMEOUT);
	no_tail_call();
}

static FRAME void act_nap(void)
{
	schedule_timeout_killable(MAX_SCHEDULE_TIMEOUT);
	no_tail_call();
}

static FRAME void recurse(long depth)
{
	if (opaque(depth))
		recurse(depth - 1);
	else
		WARN_ON(opaque(1));
	no_tail_call();
}

static FRAME void act_deep(void)
{
	recurse(200);
	no_tail_call();
}

static FRAME void act_overflow(void)
{
	recurse(LONG_MAX);
	no_tail_call();
}

/* Loses its own return address, as after a buffer overflow. */
static FRAME void smash(void)
{
	unsigned long *slot = (unsigned long *)__builtin_frame_address(0) + 1;
	unsigned long saved = READ_ONCE(*slot);

	WRITE_ONCE(*slot, 0x4141414141414141);
	act_warn();
	WRITE_ONCE(*slot, saved);
}

static FRAME void act_smashed(void)
{
	smash();
	no_tail_call();
}

/* Replaces a few words of its callers' frames with garbage, or with their neighbours. */
static FRAME void trash(unsigned long *words)
{
	static unsigned long saved[96];
	static struct rnd_state state = { 2, 8, 16, 128 };
	unsigned long flags;
	unsigned int i;

	local_irq_save(flags);
	for (i = 0; i < ARRAY_SIZE(saved); i++)
		saved[i] = READ_ONCE(words[i]);
	for (i = 0; i < 24; i++) {
		u32 number = prandom_u32_state(&state), other = (number >> 8) % ARRAY_SIZE(saved);
		const unsigned long choices[] = {
			saved[other],
			(unsigned long)&words[other],
			number,
			-(unsigned long)number << 3,
		};

		WRITE_ONCE(words[number % (number & BIT(29) ? 12 : ARRAY_SIZE(saved))],
			   choices[number >> 30]);
	}
	act_warn();
	for (i = 0; i < ARRAY_SIZE(saved); i++)
		WRITE_ONCE(words[i], saved[i]);
	local_irq_restore(flags);
}

static FRAME void act_trashed(void)
{
	trash(__builtin_frame_address(0));
	no_tail_call();
}

#define ACTION(name) { #name, act_##name }

void (*find_action(const char *name))(void)
{
	static const struct {
		const char *name;
		void (*action)(void);
	} actions[] = {
		ACTION(leaf), ACTION(null_call), ACTION(wild_call), ACTION(memcpy),
		ACTION(noreturn), ACTION(cold), ACTION(realigned), ACTION(warn), ACTION(bug),
		ACTION(panic), ACTION(dump), ACTION(dump_as_notice), ACTION(sleep), ACTION(nap),
		ACTION(deep), ACTION(overflow), ACTION(smashed), ACTION(trashed),
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(actions); i++)
		if (!strcmp(actions[i].name, name))
			return actions[i].action;
	return NULL;
}

static FRAME void chain_b(void (*action)(void))
{
	action();
	no_tail_call();
}

static FRAME void chain_a(void (*action)(void))
{
	chain_b(action);
	no_tail_call();
}

/* First logs what the kernel's own unwinder finds from here, for the test to compare. */
FRAME void run_action(const struct request *request)
{
	unsigned long callers[48];
	unsigned int count = stack_trace_save(callers, ARRAY_SIZE(callers), 0), i;

	for (i = 0; i < count; i++)
		pr_info("above %pB\n", (void *)callers[i]);
	chain_a(request->action);
	no_tail_call();
}
