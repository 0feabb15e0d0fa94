/* SPDX-License-Identifier: GPL-2.0-only */
/* The DWARF expressions of CFI. */
#ifndef DWU_EXPRESSION_H
#define DWU_EXPRESSION_H

#include "dwarf/cursor.h"
#include "dwarf/rule.h"

/**
 * dwu_expression_reduce() - turn an expression into a fixed form
 * @block: the expression
 * @how: DWU_IS if it gives a value, DWU_AT if it gives the address of one
 * @place: the result
 *
 * Return: whether it is a register plus an offset, dereferenced at most once in all.
 */
bool dwu_expression_reduce(struct dwu_cursor block, enum dwu_how how, struct dwu_place *place);

#endif /* DWU_EXPRESSION_H */
