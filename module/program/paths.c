// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whatever a function still has to undo, it does on every way to its return. So the
 * moves of sp and the loads from the stack along any one way make up the frame's rule.
 * Other writes need no tracking: a function must restore what it has to preserve.
 */

#include "program/paths.h"

#define INSTRUCTION_COST 512

static bool same_place(struct dwu_place a, struct dwu_place b)
{
	return a.how == b.how && a.base == b.base && a.offset == b.offset;
}

static struct dwu_place own_value(u8 reg)
{
	return (struct dwu_place){ .how = DWU_IS, .base = reg };
}

/* Only the stack and frame pointers are known to hold what was tracked. */
static struct dwu_place address_of(const struct dwu_paths *paths, const struct dwu_effect *effect)
{
	const struct dwu_abi *abi = paths->abi->base;
	struct dwu_place place = {};

	if (effect->base == abi->sp || effect->base == abi->fp)
		place = paths->path.regs[effect->base];
	if (place.how != DWU_IS || check_add_overflow(place.offset, effect->offset, &place.offset))
		return (struct dwu_place){};
	return place;
}

static bool is_preserved(const struct dwu_abi *abi, u8 reg)
{
	return reg < DWU_NR_REGS && (abi->callee_saved | BIT(abi->leaf->return_reg)) & BIT(reg);
}

static struct dwu_store *find_store(struct dwu_code_path *path, struct dwu_place address)
{
	struct dwu_store *store;

	for (store = path->stores; store < path->stores + path->nr_stores; store++)
		if (same_place(store->address, address))
			return store;
	return NULL;
}

static struct dwu_place load(struct dwu_code_path *path, struct dwu_place address)
{
	const struct dwu_store *store = find_store(path, address);

	if (address.how == DWU_IS)
		address.how = DWU_AT;
	return store ? store->value : address;
}

/* Return false if it cannot be remembered. */
static bool store(struct dwu_code_path *path, struct dwu_place address, u8 reg)
{
	struct dwu_store *entry = find_store(path, address);

	if (!entry && path->nr_stores < DWU_MAX_PATH_STORES)
		entry = &path->stores[path->nr_stores++];
	if (entry)
		*entry = (struct dwu_store){ address, path->regs[reg] };
	return entry;
}

static bool apply_effect(struct dwu_paths *paths, const struct dwu_effect *effect)
{
	struct dwu_place address = address_of(paths, effect);
	const struct dwu_abi *abi = paths->abi->base;
	struct dwu_code_path *path = &paths->path;

	if (effect->kind == DWU_STORES)
		return address.how != DWU_IS || !is_preserved(abi, effect->reg) ||
		       store(path, address, effect->reg);
	if (effect->reg >= DWU_NR_REGS)
		return true;
	if (effect->reg == abi->sp)
		path->shrinking = effect->kind == DWU_MOVES && effect->offset > 0;
	if (effect->kind == DWU_LOSES)
		address = (struct dwu_place){};
	path->regs[effect->reg] = effect->kind == DWU_LOADS ? load(path, address) : address;
	return true;
}

static bool is_above(struct dwu_place sp, struct dwu_place other)
{
	return other.how != DWU_IS || sp.base != other.base || sp.offset > other.offset;
}

static bool make_rule(struct dwu_paths *paths)
{
	const struct dwu_abi *abi = paths->abi->base;
	const struct dwu_code_path *path = &paths->path;
	struct dwu_rule *rule = &paths->rule;
	u8 reg;

	rule->cfa = path->regs[abi->sp];
	rule->count = 0;
	rule->return_reg = abi->leaf->return_reg;
	rule->signal_frame = false;
	for (reg = 0; reg < DWU_NR_REGS; reg++) {
		struct dwu_place place = path->regs[reg];

		if (!is_preserved(abi, reg) || same_place(place, own_value(reg)))
			continue;
		if (place.how == DWU_AT && place.base == rule->cfa.base &&
		    !check_sub_overflow(path->regs[reg].offset, rule->cfa.offset, &place.offset))
			place.base = DWU_BASE_CFA;
		place.reg = reg;
		rule->saved[rule->count++] = place;
	}
	return rule->cfa.how == DWU_IS && path->regs[rule->return_reg].how != DWU_UNDEFINED;
}

/*
 * Return false if the path has come to where one has been with the same stack pointer.
 * The table holds hashes, and is never more than half full.
 */
static bool visit(struct dwu_paths *paths)
{
	const struct dwu_code_path *path = &paths->path;
	u64 key = path->pc ^ (u64)path->regs[paths->abi->base->sp].offset << 40;
	u32 hash = key * 0x9e3779b97f4a7c15 >> 32 ?: 1, slot;

	for (slot = hash; paths->visited[slot %= ARRAY_SIZE(paths->visited)]; slot++)
		if (paths->visited[slot] == hash)
			return false;
	paths->visited[slot] = hash;
	return true;
}

static struct dwu_code_path *fork_at(struct dwu_paths *paths, unsigned int index)
{
	return &paths->forks[(paths->first_fork + index) % DWU_MAX_FORKS];
}

/* With no room the oldest goes, which is the furthest from the function's end. */
static void fork_path(struct dwu_paths *paths, u64 target)
{
	struct dwu_code_path *fork = fork_at(paths, paths->nr_forks);

	if (paths->nr_forks < DWU_MAX_FORKS)
		paths->nr_forks++;
	else
		paths->first_fork++;
	*fork = paths->path;
	fork->pc = target;
}

/*
 * A function that calls has a frame, which it must take down to return. If none
 * was, the way has run on into other code after a call that never returns.
 */
static bool may_leave(const struct dwu_paths *paths, enum dwu_flow flow)
{
	const struct dwu_code_path *path = &paths->path;

	if (flow == DWU_FLOW_INDIRECT && !path->shrinking)
		return false;
	return is_above(path->regs[paths->abi->base->sp], path->call_sp);
}

/* Move on by one instruction. Return DWU_FLOW_NEXT, DWU_FLOW_RETURN or DWU_FLOW_STOP. */
static enum dwu_flow advance(struct dwu_paths *paths, const struct dwu_instruction *instruction)
{
	bool leaves = instruction->flow == DWU_FLOW_RETURN ||
		      instruction->flow == DWU_FLOW_INDIRECT;
	struct dwu_code_path *path = &paths->path;
	struct dwu_place sp = path->regs[paths->abi->base->sp];
	u64 target = path->pc + instruction->distance;
	unsigned int i;

	if (instruction->flow == DWU_FLOW_STOP || (leaves && !may_leave(paths, instruction->flow)))
		return DWU_FLOW_STOP;
	for (i = 0; i < instruction->nr_effects; i++)
		if (!apply_effect(paths, &instruction->effects[i]))
			return DWU_FLOW_STOP;
	path->pc += instruction->size;
	if (instruction->flow == DWU_FLOW_CALL && sp.how == DWU_IS && is_above(sp, path->call_sp))
		path->call_sp = sp;
	if (instruction->flow == DWU_FLOW_BRANCH)
		fork_path(paths, target);
	if (instruction->flow == DWU_FLOW_JUMP)
		path->pc = target;
	return leaves ? DWU_FLOW_RETURN : DWU_FLOW_NEXT;
}

static bool follow_to_return(struct dwu_paths *paths)
{
	struct dwu_space *space = paths->space;
	enum dwu_flow flow = DWU_FLOW_NEXT;

	while (flow == DWU_FLOW_NEXT) {
		struct dwu_instruction instruction = {};
		struct dwu_window code;

		if (++paths->nr_instructions > DWU_MAX_INSTRUCTIONS || !visit(paths) ||
		    !dwu_spend(&space->budget, INSTRUCTION_COST) ||
		    !space->read_code(space, paths->path.pc, &code))
			return false;
		paths->abi->decode(dwu_window_middle(&code), &instruction);
		flow = advance(paths, &instruction);
	}
	return flow == DWU_FLOW_RETURN;
}

void dwu_paths_start(struct dwu_paths *paths, const struct dwu_user_abi *abi,
		     struct dwu_space *space, const struct dwu_regs *frame)
{
	struct dwu_code_path *first = &paths->forks[0];
	u8 reg;

	paths->abi = abi;
	paths->space = space;
	paths->nr_instructions = 0;
	paths->first_fork = 0;
	paths->nr_forks = 1;
	memset(paths->visited, 0, sizeof(paths->visited));
	memset(first, 0, sizeof(*first));
	first->pc = frame->pc;
	for (reg = 0; reg < DWU_NR_REGS; reg++)
		first->regs[reg] = own_value(reg);
	if (!frame->interrupted) {
		first->call_sp = first->regs[abi->base->sp];
		first->regs[abi->base->leaf->return_reg].how = DWU_UNDEFINED;
	}
}

bool dwu_paths_next(struct dwu_paths *paths)
{
	while (paths->nr_forks) {
		paths->path = *fork_at(paths, --paths->nr_forks);
		if (follow_to_return(paths) && make_rule(paths))
			return true;
	}
	return false;
}
