// SPDX-License-Identifier: GPL-2.0-only

#include "misleading.h"

long overridden(long value)
{
	return lands(5);
}
