// SPDX-License-Identifier: GPL-2.0-only
/* Call chains with known arguments. Writing a chain's name to the "run" parameter starts it. */

#include <linux/module.h>

#include "arguments.h"

enum colour { COLOUR_NONE = -1, COLOUR_RED, COLOUR_GREEN };

struct pair {
	long first;
	long second;
};

/* With all of these taken, a value outlives a call only on the stack. */
#if defined(CONFIG_X86_64) && !defined(CONFIG_FRAME_POINTER)
#define CALLEE_SAVED "rbx", "rbp", "r12", "r13", "r14", "r15"
#elif defined(CONFIG_X86_64)
#define CALLEE_SAVED "rbx", "r12", "r13", "r14", "r15"
#else
#define CALLEE_SAVED "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28"
#endif

static long sink;

static FRAME void warn_here(void)
{
	WARN_ON(opaque(1));
}

static FRAME void dump_here(void)
{
	dump_stack();
	no_tail_call();
}

static FRAME void keeps(long kept, long dead)
{
	WRITE_ONCE(sink, dead);
	warn_here(); /* keeps */
	WRITE_ONCE(sink, kept);
}

static __always_inline void spills(long spilled)
{
	asm volatile("" ::: CALLEE_SAVED);
	keeps(opaque(111L), READ_ONCE(sink)); /* spills */
	asm volatile("" ::: CALLEE_SAVED);
	WRITE_ONCE(sink, spilled);
}

/* Neither of these keeps its argument, so only the call two frames out can tell. */
static FRAME void relays_again(long relayed)
{
	WRITE_ONCE(sink, relayed);
	spills(opaque(333L)); /* relays_again */
}

static FRAME void relays(long relayed)
{
	relays_again(relayed);
	no_tail_call();
}

static FRAME void typed(s8 small, bool flag, enum colour colour, struct pair pair,
			void (*callback)(void), long *pointer, u64 large, int ninth, int tenth)
{
	callback();
	WRITE_ONCE(sink, small + flag + colour + pair.first + *pointer + large + ninth + tenth);
	WRITE_ONCE(sink, (long)callback + (long)pointer);
}

static FRAME void lands(long value)
{
	WRITE_ONCE(sink, value);
	warn_here();
	no_tail_call();
}

static FRAME void second_hop(long value)
{
	lands(value + 1); /* second_hop */
}

static FRAME void first_hop(long value)
{
	second_hop(value); /* first_hop */
}

static FRAME void forks(bool left)
{
	if (left)
		first_hop(1);
	else
		second_hop(2);
}

static FRAME __cold void rarely(void)
{
	WRITE_ONCE(sink, 1);
}

static __always_inline void in_cold_part(long value)
{
	rarely();
	warn_here(); /* in_cold_part */
	WRITE_ONCE(sink, value);
}

static FRAME void splits(long value)
{
	if (unlikely(READ_ONCE(sink) != 12345))
		in_cold_part(value); /* splits */
	WRITE_ONCE(sink, value);
}

static FRAME void recurses(long depth, long a_parameter_with_a_long_name)
{
	if (depth % 3)
		recurses(depth - 1, a_parameter_with_a_long_name);
	else if (depth)
		recurses(depth - 1, a_parameter_with_a_long_name + 1);
	else
		warn_here();
	WRITE_ONCE(sink, depth + a_parameter_with_a_long_name);
}

static int run(const char *name, const struct kernel_param *parameter)
{
	struct pair pair = { 1, 2 };

	if (sysfs_streq(name, "values"))
		relays(444);
	else if (sysfs_streq(name, "types") || sysfs_streq(name, "dump"))
		typed(-5, true, COLOUR_GREEN, pair, *name == 't' ? warn_here : dump_here, &sink,
		      1ULL << 40, -9, 10);
	else if (sysfs_streq(name, "tail"))
		first_hop(7);
	else if (sysfs_streq(name, "fork"))
		forks(opaque(true));
	else if (sysfs_streq(name, "cold"))
		splits(opaque(555L));
	else if (sysfs_streq(name, "deep"))
		recurses(opaque(60L), 0);
	else if (sysfs_streq(name, "other"))
		from_other_file(666, warn_here); /* run */
	else
		return -EINVAL;
	no_tail_call();
	return 0;
}

static const struct kernel_param_ops run_ops = { .set = run };
module_param_cb(run, &run_ops, NULL, 0200);

static bool warn_in_init;
module_param(warn_in_init, bool, 0);

static int __init arguments_init(void)
{
	if (warn_in_init)
		warn_here(); /* arguments_init */
	return 0;
}
module_init(arguments_init);

static void __exit arguments_exit(void)
{
}
module_exit(arguments_exit);

MODULE_DESCRIPTION("Call chains with known arguments");
MODULE_LICENSE("GPL");
