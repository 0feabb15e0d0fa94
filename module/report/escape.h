/* SPDX-License-Identifier: GPL-2.0-only */
/* Names that a user chose, made fit for one line of a report. */
#ifndef DWU_ESCAPE_H
#define DWU_ESCAPE_H

#include "portable.h"

/* Room for a task's name with every byte escaped. */
#define DWU_ESCAPED_COMM	(4 * 16 + 4)

/**
 * dwu_escape() - copy a name, with octal escapes for all that is not plain text
 * @to: the result, which ends in "..." if it was cut
 * @size: its room, at least 8 bytes
 * @name: the name; valid UTF-8 stays as it is, but for control characters and backslashes
 * @delimiters: more characters to escape
 *
 * Return: @to.
 */
char *dwu_escape(char *to, size_t size, const char *name, const char *delimiters);

#endif /* DWU_ESCAPE_H */
