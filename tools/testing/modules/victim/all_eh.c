// SPDX-License-Identifier: GPL-2.0-only
/* The same module again, to be built with .eh_frame. */

#include "actions.c"
#include "contexts.c"
#include "device.c"
