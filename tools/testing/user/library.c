// SPDX-License-Identifier: GPL-2.0-only
/* A library for the subject to pass through. */

#include "subject.h"

static FRAME void inside_library(void (*callback)(void))
{
	callback();
	no_tail_call();
}

void through_library(void (*callback)(void))
{
	inside_library(callback);
	no_tail_call();
}
