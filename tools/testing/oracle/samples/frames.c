// SPDX-License-Identifier: GPL-2.0-only
/* Functions with frames of several shapes. They are compiled for their CFI, and never run. */

#include "frames.h"

long dwu_leaf(long a, long b)
{
	return a * b;
}

long dwu_many_registers(long a, long b, long c, long d, long e)
{
	if (dwu_use(&a))
		return b;
	if (dwu_use(0) == c)
		return dwu_use(0) + d;
	return dwu_use(0) * b + dwu_use(0) * c + dwu_use(0) * d + e;
}

long dwu_realigned(long size)
{
	_Alignas(64) char aligned[64];
	char variable[size];

	return dwu_use(aligned) + dwu_use(variable) + size;
}

long dwu_large_frame(long a)
{
	char large[100000];

	if (a < 0)
		dwu_give_up();
	return dwu_use(large) + a;
}
