// SPDX-License-Identifier: GPL-2.0-only

#include "mixed.h"

void inner_by_clang(long *target, long value)
{
	*target = value; /* inner_by_clang */
}
