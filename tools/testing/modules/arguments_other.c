// SPDX-License-Identifier: GPL-2.0-only
/* A second file, so that link-time optimisation has something to inline across. */

#include "arguments.h"

void from_other_file(long value, void (*callback)(void))
{
	callback(); /* from_other_file */
	asm volatile("" :: "r" (value));
}
