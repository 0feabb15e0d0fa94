// SPDX-License-Identifier: GPL-2.0-only
/* Joins a source map to the registers of a walk. What cannot be known for sure is left out. */

#include "source/describe.h"
#include "source/formula.h"

#define NO_FRAME U32_MAX

static bool frame_code(const struct dwu_stack_view *view, u32 index, struct dwu_code *code)
{
	const struct dwu_regs *regs = view->regs(view, index);

	return regs && view->to_link(view, dwu_lookup_pc(regs->pc, regs->interrupted), code);
}

/* A frame that a tail call ended has no registers or stack left, only constants. */
static bool read_base(const struct dwu_stack_view *view, struct dwu_position position,
		      const struct dwu_formula *formula, u64 *base)
{
	const struct dwu_regs *regs;

	switch (formula->base) {
	case DWU_FROM_ZERO:
		*base = 0;
		return true;
	case DWU_FROM_REGISTER:
		regs = position.tail ? NULL : view->regs(view, position.frame);
		if (!regs || !dwu_reg_known(regs, formula->key))
			return false;
		*base = regs->value[formula->key];
		return true;
	case DWU_FROM_CFA:
		return !position.tail && view->cfa(view, position.frame, base);
	default:
		return false;
	}
}

/* Work out a formula of @source that does not lead on to a caller. */
static bool evaluate_here(const struct dwu_stack_view *view, struct dwu_position position,
			  const struct dwu_source *source, const struct dwu_formula *formula,
			  u64 *value)
{
	if (formula->base == DWU_FROM_ADDRESS) {
		struct dwu_code link = { source, dwu_source_base(source) + formula->offset };

		if (!view->to_runtime(view, link, value))
			return false;
	} else {
		if (!read_base(view, position, formula, value))
			return false;
		*value += formula->offset;
	}
	return dwu_formula_finish(formula, view->memory, value);
}

static bool site_passes(const struct dwu_site *site, u32 key, struct dwu_formula *formula)
{
	return dwu_formula_passed(dwu_source_block(site->at.source, DWU_VALUES, site->values,
						   site->seen - 1), key, formula);
}

/* The target of the call that frame @caller is making, which may be through a saved register. */
static noinline bool call_target(struct dwu_describer *describer, u32 caller,
				 struct dwu_code *target)
{
	const struct dwu_stack_view *view = describer->view;
	const struct dwu_site *site = describer->path.site;
	struct dwu_position position = { .frame = caller };
	struct dwu_formula formula;
	u64 address;

	if (site->kind != DWU_TARGET_COMPUTED)
		return dwu_site_target(&describer->search, site, target);
	return site_passes(site, DWU_KEY_TARGET, &formula) &&
	       evaluate_here(view, position, site->at.source, &formula, &address) &&
	       view->to_link(view, address, target);
}

/*
 * Start the path with the call that the next frame out made, and return what it
 * called; that has no source if it is not known. Apart, to keep the stack small.
 */
static noinline struct dwu_code start_path(struct dwu_describer *describer, u32 index)
{
	const struct dwu_stack_view *view = describer->view;
	const struct dwu_regs *caller = view->regs(view, index + 1);
	struct dwu_code code;

	if (caller && !caller->interrupted &&
	    frame_code(view, index + 1, &code) && dwu_site_find(describer->path.site, code) &&
	    frame_code(view, index, &code) &&
	    dwu_path_aim(&describer->search, view->kernel, code) &&
	    call_target(describer, index + 1, &code))
		return code;
	return (struct dwu_code){};
}

/* How the next frame out came to be above frame @index. */
static __always_inline const struct dwu_path *path_to(struct dwu_describer *describer, u32 index)
{
	struct dwu_path *path = &describer->path;
	struct dwu_code code;

	if (describer->path_frame == index)
		return path;
	describer->path_frame = index;
	path->length = 0;
	code = start_path(describer, index);
	if (code.source)
		dwu_path_find(&describer->search, code, path);
	return path;
}

/* Move @position to the function that called it, and return the site of that call. */
static const struct dwu_site *step_out(struct dwu_describer *describer,
				       struct dwu_position *position)
{
	const struct dwu_path *path = path_to(describer, position->frame);

	if (!path->length || (!position->tail && path->may_repeat))
		return NULL;
	position->tail = (position->tail ?: path->length) - 1;
	if (!position->tail)
		position->frame++;
	return &path->site[position->tail];
}

/* The site among whose arguments the base of @formula is to be found, or NULL. */
static const struct dwu_site *passing_site(struct dwu_describer *describer,
					   struct dwu_position *position,
					   const struct dwu_formula *formula)
{
	if (formula->base == DWU_FROM_ENTRY)
		return step_out(describer, position);
	/* At a tail call, a register is known only as an argument of that very call. */
	if (formula->base == DWU_FROM_REGISTER && position->tail && formula == describer->pending)
		return &path_to(describer, position->frame)->site[position->tail];
	return NULL;
}

/* Work out the first pending formula, through as many callers as its entry values need. */
static bool evaluate(struct dwu_describer *describer, u64 *value)
{
	const struct dwu_source *source = describer->spot.source;
	struct dwu_position position = describer->position;
	struct dwu_formula *formula = describer->pending;
	const struct dwu_site *site;

	for (; (site = passing_site(describer, &position, formula)); formula++) {
		if (formula == &describer->pending[DWU_MAX_ENTRY_HOPS] ||
		    !site_passes(site, formula->key, formula + 1))
			return false;
		source = site->at.source;
	}
	if (!evaluate_here(describer->view, position, source, formula, value))
		return false;
	while (formula != describer->pending) {
		formula--;
		*value += formula->offset;
		if (!dwu_formula_finish(formula, describer->view->memory, value))
			return false;
	}
	return true;
}

static const char *enumerator(const struct dwu_source *source, u32 record, u64 value)
{
	struct dwu_cursor cursor = dwu_source_at(source, DWU_ENUMS, record);
	u64 count = dwu_uleb(&cursor);

	while (count-- && !cursor.failed) {
		bool wanted = dwu_sleb(&cursor) == value;
		const char *name = dwu_string(&cursor);

		if (wanted)
			return name;
	}
	return NULL;
}

/*
 * Clang gives a parameter that lives in the frame one place for the whole function.
 * Only at a call is it certain that the prologue has put it there.
 */
static bool may_lack_frame(const struct dwu_describer *describer)
{
	const struct dwu_formula *formula = describer->pending;
	const struct dwu_stack_view *view = describer->view;

	return formula->load && !describer->scopes_left &&
	       (formula->base != DWU_FROM_CFA || formula->offset < 0) &&
	       view->regs(view, describer->position.frame)->interrupted;
}

bool dwu_next_argument(struct dwu_describer *describer, struct dwu_argument *argument)
{
	const struct dwu_spot *spot = &describer->spot;
	struct dwu_parameter *parameter = &argument->parameter;

	if (!describer->parameters_left)
		return false;
	describer->parameters_left--;
	dwu_parameter_read(&describer->parameters, parameter);
	if (describer->parameters.failed)
		return false;

	if (dwu_formula_select(&describer->locations,
			       spot->offset - spot->scope[describer->scopes_left].start,
			       describer->pending) && may_lack_frame(describer))
		describer->pending->base = DWU_FROM_NONE;
	argument->enumerator = NULL;
	argument->known = parameter->size && evaluate(describer, &argument->value);
	if (!argument->known)
		return true;

	argument->value = dwu_narrow(argument->value, parameter->size,
				     parameter->kind == DWU_KIND_SIGNED ||
				     parameter->kind == DWU_KIND_SIGNED_ENUM);
	if (dwu_kind_is_enum(parameter->kind))
		argument->enumerator = enumerator(spot->source, parameter->enumerators,
						  argument->value);
	return true;
}

static bool go_to(struct dwu_describer *describer, struct dwu_code code)
{
	bool found = dwu_spot_find(&describer->spot, code.source, code.address);

	describer->scopes_left = found ? describer->spot.depth : 0;
	return found;
}

/* Tail calls are told latest first, as their frames would have stood. */
static bool go_to_earlier_tail_call(struct dwu_describer *describer)
{
	struct dwu_position *position = &describer->position;
	const struct dwu_path *path = path_to(describer, position->frame);
	u32 later = position->tail ?: path->length;

	if (later <= 1)
		return false;
	position->tail = later - 1;
	return go_to(describer, path->site[position->tail].at);
}

static void open_arguments(struct dwu_describer *describer, u32 signature, u32 ordinal)
{
	const struct dwu_spot *spot = &describer->spot;

	describer->parameters_left = 0;
	if (!spot->source->has_args)
		return;
	describer->parameters = dwu_source_at(spot->source, DWU_SIGNATURES, signature);
	describer->parameters_left = dwu_uleb(&describer->parameters);
	describer->locations = dwu_source_block(spot->source, DWU_LOCATIONS,
						spot->span.locations, ordinal);
}

static noinline void open_scope(struct dwu_describer *describer, struct dwu_activation *activation)
{
	const struct dwu_spot *spot = &describer->spot;
	const struct dwu_scope *scope;
	struct dwu_function function;
	struct dwu_cursor record;

	scope = &spot->scope[--describer->scopes_left];
	record = dwu_source_at(spot->source, DWU_FUNCTIONS, scope->function);
	dwu_function_read(&record, &function);
	open_arguments(describer, function.signature, scope->ordinal);

	activation->function = function.name;
	activation->file = dwu_source_string(spot->source, scope->file);
	activation->line = scope->line;
	if (describer->scopes_left)
		activation->kind = DWU_ACTIVATION_INLINE;
	else if (describer->position.tail)
		activation->kind = DWU_ACTIVATION_TAIL_CALL;
	else
		activation->kind = DWU_ACTIVATION_REAL;
}

bool dwu_next_activation(struct dwu_describer *describer, struct dwu_activation *activation)
{
	if (!describer->scopes_left && !go_to_earlier_tail_call(describer))
		return false;
	open_scope(describer, activation);
	return true;
}

void dwu_describe_frame(struct dwu_describer *describer, const struct dwu_stack_view *view,
			u32 index)
{
	struct dwu_code code;

	describer->view = view;
	describer->position = (struct dwu_position){ .frame = index };
	describer->path_frame = NO_FRAME;
	describer->parameters_left = 0;
	describer->scopes_left = 0;
	if (frame_code(view, index, &code))
		go_to(describer, code);
}
