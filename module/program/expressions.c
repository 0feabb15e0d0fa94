// SPDX-License-Identifier: GPL-2.0-only
/* Gives dwu_apply() a rule in fixed forms: each expression's result is put in a spare register. */

#include "program/evaluate.h"
#include "program/walk.h"

#define EXPRESSION_COST (16 * DWU_MAX_OPERATIONS)

static bool is_expression(const struct dwu_place *place)
{
	return place->how == DWU_IS_EXPRESSION || place->how == DWU_AT_EXPRESSION;
}

/* Those that neither @rule reads nor the caller inherits. */
static u32 spare_registers(const struct dwu_abi *abi, const struct dwu_rule *rule)
{
	u64 used = abi->callee_saved | BIT(abi->sp) | BIT(rule->return_reg) | BIT(rule->cfa.base);
	unsigned int i;

	for (i = 0; i < rule->count; i++)
		used |= BIT(rule->saved[i].base);
	return ~used;
}

static enum dwu_stop evaluate(struct dwu_user_walker *walker, const struct dwu_user_site *site,
			      const struct dwu_place *place, const u64 *cfa, u64 *value)
{
	struct dwu_cursor section = dwu_cursor(site->cfi->bytes, site->cfi->size);

	if (!dwu_spend(&walker->space->budget, EXPRESSION_COST))
		return DWU_STOP_BUDGET;
	dwu_take(&section, place->offset);
	return dwu_evaluate(dwu_split(&section, dwu_uleb(&section)), &walker->step,
			    walker->abi->pc_reg, cfa, value);
}

/* Make @place refer to @value, which the lowest of the @spare registers is to hold. */
static void lend(struct dwu_regs *regs, u32 *spare, struct dwu_place *place, u64 value)
{
	place->how = place->how == DWU_AT_EXPRESSION ? DWU_AT : DWU_IS;
	place->base = __ffs(*spare);
	place->offset = 0;
	*spare &= *spare - 1;
	dwu_reg_set(regs, place->base, value);
}

/* Expressions see the frame's true registers, and only dwu_apply() sees the @lent ones. */
static noinline enum dwu_stop apply_with(struct dwu_user_walker *walker,
					 const struct dwu_regs *lent)
{
	struct dwu_regs own = walker->step.regs;
	enum dwu_stop stop;

	walker->step.regs = *lent;
	stop = dwu_apply(&walker->step, &walker->rule);
	walker->step.regs = own;
	return stop;
}

static noinline enum dwu_stop apply_expressions(struct dwu_user_walker *walker,
						const struct dwu_user_site *site)
{
	u32 spare = spare_registers(walker->abi->base, &site->rule);
	struct dwu_regs lent = walker->step.regs;
	struct dwu_rule *rule = &walker->rule;
	struct dwu_place *place;
	enum dwu_stop stop;
	u64 value;

	*rule = site->rule;
	if (is_expression(&rule->cfa) && spare) {
		stop = evaluate(walker, site, &rule->cfa, NULL, &value);
		if (stop)
			return stop;
		lend(&lent, &spare, &rule->cfa, value);
	}
	/* This yields the CFA, which the others start from. If it does not, nor will the last. */
	apply_with(walker, &lent);
	/* One that fails stays an expression, and its register is then lost. */
	for (place = rule->saved; place < rule->saved + rule->count && spare; place++)
		if (is_expression(place) &&
		    !evaluate(walker, site, place, &walker->step.cfa, &value))
			lend(&lent, &spare, place, value);
	stop = apply_with(walker, &lent);
	return stop == DWU_STOP_EXPRESSION ? DWU_STOP_REFUSED : stop;
}

enum dwu_stop dwu_apply_site(struct dwu_user_walker *walker, const struct dwu_user_site *site)
{
	bool general = is_expression(&site->rule.cfa);
	unsigned int i;

	for (i = 0; i < site->rule.count; i++)
		general |= is_expression(&site->rule.saved[i]);
	return general ? apply_expressions(walker, site) : dwu_apply(&walker->step, &site->rule);
}
