// SPDX-License-Identifier: GPL-2.0-only
/* Crosses the places where arm64 has no CFI. */

#include <linux/uaccess.h>
#include <asm/insn.h>

#include "internal.h"
#include "objects/ranges.h"
#include "trace/rewritten.h"

/* GCC's CFI starts after a function's landing pad and the two instructions that ftrace patches. */
#define ENTRY_GAP (3 * AARCH64_INSN_SIZE)

static bool is_known_code(struct dwu_walker *walker, u64 address)
{
	return dwu_range_find(address) || dwu_symbol_at(walker, address);
}

/* Generated code need not have a symbol. */
bool dwu_arch_may_be_code(struct dwu_walker *walker, u64 address)
{
	return is_known_code(walker, address) || is_vmalloc_addr((void *)address);
}

bool dwu_arch_follows_call(struct dwu_walker *walker, u64 address)
{
	const u32 *call = (const u32 *)address - 1;
	u32 instruction;

	/* Nothing filters the address of a read that may fault, and it could be a device's. */
	if (address % AARCH64_INSN_SIZE || !is_known_code(walker, (u64)call) ||
	    get_kernel_nofault(instruction, call))
		return false;
	return aarch64_insn_is_bl(instruction) || aarch64_insn_is_blr(instruction) ||
	       aarch64_insn_is_blr_auth(instruction);
}

/*
 * Whether x30 is the return address of the interrupted function, and not
 * already in a frame record. After a call it would point into the function itself.
 */
static bool returns_through_link_register(struct dwu_walker *walker)
{
	const struct dwu_regs *regs = &walker->walk.step.regs;
	u64 lr = dwu_arch_strip(regs->value[DWU_ARM64_LR]), recorded, function;

	if (!dwu_reg_known(regs, DWU_ARM64_LR) || !dwu_arch_follows_call(walker, lr))
		return false;
	function = dwu_symbol_at(walker, regs->pc);
	/* ret_from_fork starts with a call. */
	if (function && regs->pc - function < ENTRY_GAP)
		return lr - function > ENTRY_GAP;
	if (!function && !is_vmalloc_addr((void *)regs->pc))
		return true;
	if (dwu_walk_read(&walker->walk, regs->value[DWU_ARM64_FP] + sizeof(u64), &recorded) &&
	    dwu_arch_strip(recorded) == lr)
		return false;
	/* A PLT has no symbol of its own, and passes for the end of the function before it. */
	return (!walker->rule && dwu_rule_find(lr - 1)) ||
	       dwu_symbol_at(walker, lr - 1) != function;
}

/*
 * Clang's .debug_frame holds only in a function's body: it changes once, after
 * the whole prologue, and not in epilogues. Return a rule that holds here, or NULL.
 */
static const struct dwu_rule *rule_at_interruption(struct dwu_walker *walker)
{
	static const struct dwu_rule only_sp_may_have_moved = {
		.cfa = { .how = DWU_IS, .base = DWU_ARM64_SP },
		.return_reg = DWU_ARM64_LR,
		.count = 1,
		.saved = { { .reg = DWU_ARM64_SP, .how = DWU_UNDEFINED } },
	};

	if (returns_through_link_register(walker))
		return walker->rule->count ? NULL : &only_sp_may_have_moved;
	return dwu_rule_place(walker->rule, DWU_ARM64_LR) ? walker->rule : NULL;
}

void dwu_arch_mend_frame(struct dwu_walker *walker)
{
	struct dwu_step *step = &walker->walk.step;
	const struct dwu_rule *rule = walker->rule;
	u64 sp;

	if (!rule)
		return;
	if (IS_ENABLED(CONFIG_CC_IS_CLANG) && step->regs.interrupted && rule->in_debug_frame)
		walker->rule = rule_at_interruption(walker);
	else if (!dwu_reg_known(&step->regs, DWU_ARM64_SP) &&
		 dwu_sp_from_record(step->abi, rule, &step->regs, &sp))
		dwu_reg_set(&step->regs, DWU_ARM64_SP, sp);
}

static enum dwu_stop step_from_leaf(struct dwu_walker *walker)
{
	struct dwu_step *step = &walker->walk.step;
	enum dwu_stop stop = dwu_apply(step, step->abi->leaf);
	const struct dwu_rule *rule;
	u64 sp;

	walker->method = DWU_BY_LEAF;
	if (stop)
		return stop;
	/* Only a function that has pushed nothing is sure to have kept its caller's registers. */
	rule = dwu_rule_find(dwu_arch_strip(step->caller.pc) - 1);
	if (!rule || !dwu_sp_from_record(step->abi, rule, &step->caller, &sp) || sp != step->cfa)
		step->caller.known &= BIT(DWU_ARM64_FP);
	/* If sp overflowed the stack, the walk stands at its bottom. */
	step->cfa = max(step->cfa, walker->walk.stacks[walker->walk.stack].low);
	return DWU_GO_ON;
}

/* A tracer's return trampoline makes no frame record, and runs for the call that it knows. */
static bool step_from_trampoline(struct dwu_walker *walker)
{
	struct dwu_walk *walk = &walker->walk;
	struct dwu_step *step = &walk->step;
	u64 pc = dwu_rewritten_address(walker, step->regs.value[DWU_ARM64_FP]);

	if (!pc || pc == step->regs.pc)
		return false;
	step->caller = step->regs;
	step->caller.known &= BIT(DWU_ARM64_FP);
	step->caller.pc = pc;
	step->caller.interrupted = false;
	step->cfa = walk->stacks[walk->stack].low + (step->regs.interrupted ? 0 : sizeof(u64));
	return true;
}

/*
 * Before 6.13, the record of an exception looks like any other. So we go by
 * the name of the entry code, which is the same in every release.
 */
static enum dwu_boundary boundary_after(struct dwu_walker *walker)
{
	const struct dwu_regs *regs = &walker->walk.step.regs;
	u64 entry_regs = regs->value[DWU_ARM64_FP] - DWU_ARM64_ENTRY_RECORD;
	const char *name = walker->symbol;

	if ((dwu_reg_known(regs, DWU_ARM64_SP) && regs->value[DWU_ARM64_SP] != entry_regs) ||
	    !dwu_symbol_at(walker, dwu_lookup_pc(regs->pc, regs->interrupted)))
		return DWU_NO_BOUNDARY;
	if (!strcmp(name, "el1h_64_irq") || !strcmp(name, "el1h_64_fiq"))
		return DWU_INTERRUPT;
	if (!strcmp(name, "el1h_64_sync") || !strcmp(name, "el1h_64_error") ||
	    !strcmp(name, "__bad_stack"))
		return DWU_EXCEPTION;
	return DWU_NO_BOUNDARY;
}

enum dwu_stop dwu_arch_step(struct dwu_walker *walker)
{
	struct dwu_step *step = &walker->walk.step;
	u64 fp = step->regs.value[DWU_ARM64_FP];
	enum dwu_boundary boundary;

	if (step->regs.interrupted && returns_through_link_register(walker))
		return step_from_leaf(walker);
	walker->method = DWU_BY_FRAME_POINTER;
	if (!dwu_reg_known(&step->regs, DWU_ARM64_FP))
		return DWU_STOP_REGISTER;
	if (step_from_trampoline(walker))
		return DWU_GO_ON;
	if (fp == dwu_arm64_final_record(walker->task)) {
		dwu_walker_cross(walker, fp - DWU_ARM64_ENTRY_RECORD, DWU_EXCEPTION);
		return DWU_COMPLETE;
	}
	boundary = boundary_after(walker);
	if (boundary)
		return dwu_walker_cross(walker, fp - DWU_ARM64_ENTRY_RECORD, boundary);
	return dwu_apply_frame_record(step);
}
