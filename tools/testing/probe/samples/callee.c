// SPDX-License-Identifier: GPL-2.0-only

#include "sample.h"

long across_files(long constant)
{
	return elsewhere(constant, SLOW) + 5;
}
