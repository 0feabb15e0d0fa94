/* SPDX-License-Identifier: GPL-2.0-only */
/* The general DWARF expressions of a program's CFI. Never for use while crashing. */
#ifndef DWU_EVALUATE_H
#define DWU_EVALUATE_H

#include "dwarf/cursor.h"
#include "walk/apply.h"

#define DWU_MAX_OPERATIONS	256
#define DWU_MAX_OPERANDS	16

/**
 * dwu_evaluate() - run an expression
 * @block: the expression
 * @step: its registers and memory
 * @pc_reg: the DWARF number that stands for the pc
 * @initial: if set, a value to start the stack with
 * @result: the top of the stack at the end
 *
 * Return: DWU_GO_ON; DWU_STOP_REGISTER or DWU_STOP_READ for what is not to be had; or
 * DWU_STOP_REFUSED if it is damaged, is not allowed in CFI or exceeds a limit above.
 */
enum dwu_stop dwu_evaluate(struct dwu_cursor block, const struct dwu_step *step, u64 pc_reg,
			   const u64 *initial, u64 *result);

#endif /* DWU_EVALUATE_H */
