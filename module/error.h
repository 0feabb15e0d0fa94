/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a file was refused, in words for the user. */
#ifndef DWU_ERROR_H
#define DWU_ERROR_H

#include "portable.h"

struct dwu_error {
	char text[128];
};

/* Describe the failure in @error, and evaluate to @code. */
#define dwu_fail(error, code, ...) \
	(snprintf((error)->text, sizeof(struct dwu_error), __VA_ARGS__), (code))

#define dwu_out_of_memory(error) dwu_fail(error, -ENOMEM, "out of memory")

#endif /* DWU_ERROR_H */
