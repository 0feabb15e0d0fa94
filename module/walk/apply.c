// SPDX-License-Identifier: GPL-2.0-only
/* Applies a rule to a frame's registers. This runs while the kernel is crashing. */

#include "walk/apply.h"

static bool add_offset(u64 base, s32 offset, u64 *sum)
{
	*sum = base + offset;
	return (*sum < base) == (offset < 0);
}

static __always_inline enum dwu_stop locate(const struct dwu_step *step,
					    const struct dwu_place *place, u64 *at)
{
	u64 base;

	if (unlikely(place->how != DWU_IS && place->how != DWU_AT))
		return place->how == DWU_UNDEFINED ? DWU_STOP_REGISTER : DWU_STOP_EXPRESSION;
	if (place->base == DWU_BASE_CFA)
		base = step->cfa;
	else if (dwu_reg_known(&step->regs, place->base))
		base = step->regs.value[place->base];
	else
		return DWU_STOP_REGISTER;
	return add_offset(base, place->offset, at) ? DWU_GO_ON : DWU_STOP_READ;
}

static __always_inline enum dwu_stop fetch(const struct dwu_step *step,
					   const struct dwu_place *place, u64 *value)
{
	if (place->how == DWU_AT && !step->memory.read(&step->memory, *value, value))
		return DWU_STOP_READ;
	return DWU_GO_ON;
}

/*
 * In an epilogue, compilers go on naming the slots of registers that are
 * already popped. An interrupt overwrites such a slot, and one that is found
 * through the popped frame pointer is in another frame altogether.
 */
static bool already_restored(const struct dwu_step *step, const struct dwu_rule *rule,
			     const struct dwu_place *place, u64 slot)
{
	const struct dwu_abi *abi = step->abi;
	u64 sp = step->regs.value[abi->sp], fp = step->regs.value[abi->fp];

	if (!step->regs.interrupted || place->how != DWU_AT ||
	    !dwu_reg_known(&step->caller, place->reg) || !dwu_reg_known(&step->regs, abi->sp))
		return false;
	if (place->base == abi->fp && rule->cfa.base != abi->fp)
		return fp < sp || fp >= step->cfa;
	/* The CFA is the bound, since a frame record may be on another stack than sp. */
	return slot < sp - step->red_zone && sp <= step->cfa;
}

static __always_inline enum dwu_stop restore(struct dwu_step *step, const struct dwu_rule *rule,
					     const struct dwu_place *place)
{
	enum dwu_stop stop;
	u64 value;

	stop = locate(step, place, &value);
	if (!stop && already_restored(step, rule, place, value))
		return DWU_GO_ON;
	stop = stop ?: fetch(step, place, &value);
	if (stop)
		step->caller.known &= ~BIT(place->reg);
	else
		dwu_reg_set(&step->caller, place->reg, value);
	return stop;
}

enum dwu_stop dwu_apply(struct dwu_step *step, const struct dwu_rule *rule)
{
	struct dwu_regs *caller = &step->caller;
	const struct dwu_place *place;
	enum dwu_stop stop;

	if (rule->cfa.how == DWU_UNDEFINED)
		return DWU_STOP_REFUSED;
	stop = locate(step, &rule->cfa, &step->cfa) ?: fetch(step, &rule->cfa, &step->cfa);
	if (stop)
		return stop;

	*caller = step->regs;
	caller->known &= step->abi->callee_saved | BIT(rule->return_reg);
	dwu_reg_set(caller, step->abi->sp, step->cfa);
	for (place = rule->saved; place < rule->saved + rule->count; place++) {
		stop = restore(step, rule, place);
		if (stop && place->reg == rule->return_reg)
			return place->how == DWU_UNDEFINED ? DWU_COMPLETE : stop;
	}
	if (!dwu_reg_known(caller, rule->return_reg))
		return DWU_STOP_REGISTER;
	caller->pc = caller->value[rule->return_reg];
	caller->interrupted = rule->signal_frame;
	/* The call overwrote it, and keeping it would let a frame return to itself. */
	caller->known &= ~BIT(rule->return_reg);
	return DWU_GO_ON;
}

enum dwu_stop dwu_apply_frame_record(struct dwu_step *step)
{
	const struct dwu_abi *abi = step->abi;
	enum dwu_stop stop = dwu_apply(step, abi->frame_record);

	step->caller.known &= BIT(abi->fp) | (abi->record_anywhere ? 0 : BIT(abi->sp));
	return stop;
}

bool dwu_sp_from_record(const struct dwu_abi *abi, const struct dwu_rule *rule,
			const struct dwu_regs *regs, u64 *sp)
{
	const struct dwu_place *record = dwu_rule_place(rule, abi->fp);

	if (!record || record->how != DWU_AT || record->base != DWU_BASE_CFA ||
	    rule->cfa.how != DWU_IS || rule->cfa.base != abi->sp || !dwu_reg_known(regs, abi->fp))
		return false;
	*sp = regs->value[abi->fp] - record->offset - rule->cfa.offset;
	return true;
}
