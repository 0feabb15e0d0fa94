// SPDX-License-Identifier: GPL-2.0-only
/* With callee.c, a module that needs no kernel to be compiled. */

#include "sample.h"

static inline long twice(long value, enum speed speed)
{
	return elsewhere(value, speed) + elsewhere(value + 1, speed);
}

long jumps(long value)
{
	return outer(value + 3, FAST);
}

noinline long outer(long value, enum speed speed)
{
	return twice(value, speed) * across_files(7);
}
