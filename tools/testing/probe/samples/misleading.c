// SPDX-License-Identifier: GPL-2.0-only
/* With strong.c: functions of which compilers say things that are not quite true. */

#include "misleading.h"

noinline long lands(long value)
{
	return escapes(NULL) + 1;
}

noinline long jumps_directly(long value)
{
	return lands(1);
}

noinline long jumps_either_way(long value, long (*other)(long value))
{
	return value ? lands(2) : other(3);
}

__weak long overridden(long value)
{
	return lands(4);
}

long calls_them(long value, long (*other)(long value))
{
	return jumps_directly(value) * jumps_either_way(value, other) * overridden(value);
}

long lives_in_frame(long value)
{
	escapes(&value);
	return value;
}
