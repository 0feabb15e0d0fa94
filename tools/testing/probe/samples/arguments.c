// SPDX-License-Identifier: GPL-2.0-only
/* Arguments that are on the stack, worked out from others, or known only to the callers. */

#include "sample.h"

static noinline long forgets(long value, long (*callback)(long value))
{
	return callback(value) + elsewhere(0, SLOW);
}

static noinline long relays(long value, long (*callback)(long value))
{
	return forgets(value & 0xff, callback);
}

static inline long derives(long sum, long product, unsigned long shifted, _Bool equal)
{
	return elsewhere(1, FAST);
}

long crowded(long a, long b, long c, long d, long e, long f, long g, long h, char i, int j)
{
	return relays(a + 1, jumps) + relays(7, across_files) +
	       derives(b + 2, c * 3, d >> 4, e == 5) + b + c + d + e + i + j;
}
