// SPDX-License-Identifier: GPL-2.0-only

#include "mixed.h"

long outer_by_clang(long *target, long (*callback)(void))
{
	inner_by_clang(target, callback()); /* outer_by_clang */
	return callback() + 1;
}
