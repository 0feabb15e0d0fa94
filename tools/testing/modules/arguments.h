/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef TEST_ARGUMENTS_H
#define TEST_ARGUMENTS_H

#include "frames.h"

void from_other_file(long value, void (*callback)(void));

#endif /* TEST_ARGUMENTS_H */
