/* SPDX-License-Identifier: GPL-2.0-only */

#include <stddef.h>

long escapes(long *value);
long lands(long value);
long overridden(long value);
