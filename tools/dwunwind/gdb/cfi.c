// SPDX-License-Identifier: GPL-2.0-only
/* The guide's CFI: an FDE for the one byte at which each frame stands, made of constants. */

#include <dwarf.h>

#include "tools/dwunwind/gdb/gdb.h"

#define CFA_COLUMN (-1)

/* @is_signal is for a gate whose caller was interrupted, and so has an exact pc. */
struct link {
	struct dwu_recovered frame;
	bool is_gate;
	bool is_signal;
};

/* The frames as gdb will see them, from the innermost. */
struct chain {
	DWU_DECLARE_ARRAY(struct link, links);
};

static void put_u32(struct dwu_draft *draft, u32 value)
{
	dwu_put_bytes(draft, &value, sizeof(value));
}

static void put_u64(struct dwu_draft *draft, u64 value)
{
	dwu_put_bytes(draft, &value, sizeof(value));
}

static u64 sp_of(const struct dwu_recovered *frame)
{
	u8 sp = dwu_machine.abi->sp;

	return dwu_reg_known(&frame->regs, sp) ? frame->regs.value[sp] : 0;
}

/* A CFA may be the very end of its stack, and a made-up one just beyond that. */
static const struct dwu_saved_stack *stack_of(const struct dwu_state *state, u64 cfa)
{
	return dwu_state_stack(state, cfa) ?: dwu_state_stack(state, cfa - sizeof(u64));
}

/* A frame that has no CFA has no variables either. gdb then uses it only to tell frames apart. */
static u64 cfa_of(const struct dwu_state *state, const struct dwu_recovered *frame, u64 inner)
{
	const struct dwu_recovered *caller = frame + 1;

	if (frame->cfa)
		return frame->cfa;
	if (caller < state->frames.at + state->frames.count && !caller->regs.interrupted &&
	    sp_of(caller) > inner && stack_of(state, sp_of(caller)) == stack_of(state, inner))
		return sp_of(caller);
	return sp_of(frame) && sp_of(frame) != inner ? sp_of(frame) : inner + 1;
}

/* A gate has the registers of @frame, and a pc of its own. */
static void add_gate(struct chain *chain, enum dwu_gate gate, const struct dwu_recovered *frame,
		     u64 cfa)
{
	struct link link = { *frame, true, gate == DWU_GATE_INTERRUPT };

	link.frame.regs.pc = dwu_gate_code(gate) + (chain->links.count + 1) * 4;
	link.frame.regs.interrupted = false;
	link.frame.cfa = cfa;
	*dwu_append(&chain->links) = link;
}

static void build_chain(struct chain *chain, const struct dwu_state *state, bool complete)
{
	struct dwu_recovered frame = {};
	u64 inner = 0;

	dwu_for_each(recovered, &state->frames) {
		frame = *recovered;
		frame.cfa = cfa_of(state, recovered, inner);
		if (chain->links.count && frame.regs.interrupted)
			add_gate(chain, DWU_GATE_INTERRUPT, &frame, inner + 1);
		else if (chain->links.count &&
			 (frame.cfa < inner ||
			  stack_of(state, frame.cfa) != stack_of(state, inner)))
			add_gate(chain, DWU_GATE_STACK_SWITCH, &frame, min(frame.cfa, inner));
		*dwu_append(&chain->links) = (struct link){ frame };
		inner = frame.cfa;
	}
	/* gdb takes the first pc as exact, even that of a sleeping task. */
	chain->links.at->frame.regs.interrupted = true;
	/* As for a real caller, so that the last frame of a recursion needs no rule of its own. */
	dwu_reg_set(&frame.regs, dwu_machine.abi->sp, inner);
	if (!complete)
		add_gate(chain, DWU_GATE_END, &frame, inner);
}

static u64 place_of(const struct link *link)
{
	return dwu_lookup_pc(link->frame.regs.pc, link->frame.regs.interrupted);
}

/* What @column holds for the caller of @link. */
static bool value_for(const struct chain *chain, const struct link *link, int column, u64 *value)
{
	const struct dwu_regs *caller = &link[1].frame.regs;

	*value = link->frame.cfa;
	if (column == CFA_COLUMN)
		return true;
	if (link + 1 == chain->links.at + chain->links.count)
		return false;
	*value = column == dwu_machine.pc_column ? caller->pc : caller->value[column];
	return column == dwu_machine.pc_column || dwu_reg_known(caller, column);
}

static void put_constant(struct dwu_draft *expression, u64 value)
{
	dwu_put_u8(expression, DW_OP_const8u);
	put_u64(expression, value);
}

static bool shares_place(const struct chain *chain, const struct link *first)
{
	dwu_for_each(link, &chain->links)
		if (link != first && place_of(link) == place_of(first))
			return true;
	return false;
}

/*
 * Frames that share a place with the @first are told apart by sp: each adds
 * (sp == its own) * difference. Their CFAs are taken from sp, so that few of them differ.
 * sp is read once, since gdb may work it out anew each time, through all the frames before.
 */
static bool put_expression(struct dwu_draft *expression, const struct chain *chain,
			   const struct link *first, int column)
{
	bool shared = shares_place(chain, first), from_sp = shared && column == CFA_COLUMN;
	u64 base = 0, value;

	if (shared)
		dwu_put_bytes(expression, (u8[]){ DW_OP_breg0 + dwu_machine.abi->sp, 0 }, 2);
	dwu_for_each(link, &chain->links) {
		if (place_of(link) != place_of(first))
			continue;
		if (!value_for(chain, link, column, &value))
			return false;
		value -= from_sp ? sp_of(&link->frame) : 0;
		if (link == first) {
			base = value;
			put_constant(expression, base);
		} else if (value != base) {
			dwu_put_u8(expression, DW_OP_over);
			put_constant(expression, sp_of(&link->frame));
			dwu_put_u8(expression, DW_OP_eq);
			put_constant(expression, value - base);
			dwu_put_bytes(expression, (u8[]){ DW_OP_mul, DW_OP_plus }, 2);
		}
	}
	if (from_sp)
		dwu_put_u8(expression, DW_OP_plus);
	return true;
}

static bool is_always_cfa(const struct chain *chain, const struct link *first, int column)
{
	u64 value;

	dwu_for_each(link, &chain->links)
		if (place_of(link) == place_of(first) &&
		    (!value_for(chain, link, column, &value) || value != link->frame.cfa))
			return false;
	return true;
}

static void put_rule(struct dwu_draft *fde, const struct chain *chain, const struct link *link,
		     int column)
{
	struct dwu_draft expression = {};
	bool known;

	/* gdb remembers each CFA, which keeps deep recursion quick. */
	if (column == dwu_machine.abi->sp && is_always_cfa(chain, link, column))
		return dwu_put_bytes(fde, (u8[]){ DW_CFA_val_offset, column, 0 }, 3);
	known = put_expression(&expression, chain, link, column);
	if (column == CFA_COLUMN) {
		dwu_put_u8(fde, DW_CFA_def_cfa_expression);
	} else {
		dwu_put_u8(fde, known ? DW_CFA_val_expression : DW_CFA_undefined);
		dwu_put_uleb(fde, column);
	}
	if (known)
		dwu_put_block(fde, &expression);
	dwu_draft_free(&expression);
}

static void put_entry(struct dwu_draft *cfi, struct dwu_draft *entry)
{
	while ((entry->bytes.count + sizeof(u32)) % sizeof(u64))
		dwu_put_u8(entry, DW_CFA_nop);
	put_u32(cfi, entry->bytes.count);
	dwu_put_draft(cfi, entry);
	dwu_draft_free(entry);
}

/* Return its offset. */
static u32 put_cie(struct dwu_draft *cfi, const char *augmentation)
{
	const u8 version = 1, code_alignment = 1, data_alignment = 1;
	u32 offset = cfi->bytes.count;
	struct dwu_draft cie = {};

	put_u32(&cie, DW_CIE_ID_32);
	dwu_put_u8(&cie, version);
	dwu_put_string(&cie, augmentation);
	dwu_put_uleb(&cie, code_alignment);
	dwu_put_sleb(&cie, data_alignment);
	dwu_put_u8(&cie, dwu_machine.pc_column);
	put_entry(cfi, &cie);
	return offset;
}

static void put_fde(struct dwu_draft *cfi, u32 cie, const struct chain *chain,
		    const struct link *link)
{
	struct dwu_draft fde = {};
	int column;

	put_u32(&fde, cie);
	put_u64(&fde, place_of(link));
	/* gdb looks a signal frame up at its pc, and any other just before. */
	put_u64(&fde, link->is_gate ? 2 : 1);
	for (column = CFA_COLUMN; column <= dwu_machine.pc_column; column++)
		put_rule(&fde, chain, link, column);
	put_entry(cfi, &fde);
}

static bool is_first_at_its_place(const struct chain *chain, const struct link *link)
{
	const struct link *first = chain->links.at;

	while (place_of(first) != place_of(link))
		first++;
	return first == link;
}

void dwu_guide_cfi(struct dwu_draft *cfi, const struct dwu_state *state, bool complete)
{
	u32 normal = put_cie(cfi, ""), signal = put_cie(cfi, "S");
	struct chain chain = {};

	build_chain(&chain, state, complete);
	dwu_for_each(link, &chain.links)
		if (is_first_at_its_place(&chain, link))
			put_fde(cfi, link->is_signal ? signal : normal, &chain, link);
	free(chain.links.at);
}
