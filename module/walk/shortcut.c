// SPDX-License-Identifier: GPL-2.0-only
/* Cuts rules down to shortcuts, and keeps them. */

#include "walk/shortcut.h"

u64 *dwu_memo_add(const struct dwu_memo *memo, u64 address, u16 bits)
{
	size_t index = dwu_memo_index(memo, address), i;
	u64 *place = &memo->entries[index];

	for (i = 0; i < DWU_MEMO_GROUP; i++) {
		u64 entry = READ_ONCE(memo->entries[index ^ i]);

		if (!entry || dwu_memo_matches(entry, address, bits & DWU_INTERRUPTED)) {
			place = &memo->entries[index ^ i];
			break;
		}
	}
	WRITE_ONCE(*place, address << 16 | bits);
	return place;
}

static bool is_saved_at(const struct dwu_place *place, s64 offset)
{
	return place && place->how == DWU_AT && place->base == DWU_BASE_CFA &&
	       place->offset == offset;
}

static int by_record(const struct dwu_abi *abi, const struct dwu_rule *rule, s64 record_offset,
		     bool interrupted)
{
	const struct dwu_place *record = dwu_rule_place(rule, abi->fp);
	const struct dwu_place *link = dwu_rule_place(rule, rule->return_reg);

	if (interrupted && !record && !link)
		return DWU_KIND_LEAF;
	if (is_saved_at(record, record_offset) && is_saved_at(link, record_offset + sizeof(u64)))
		return DWU_KIND_CALL;
	return DWU_NO_SHORTCUT;
}

static int by_saved_cfa(const struct dwu_abi *abi, const struct dwu_rule *rule)
{
	const struct dwu_place *fp = dwu_rule_place(rule, abi->fp), *cfa = &rule->cfa;
	s64 below = -(s64)cfa->offset;

	if (cfa->base != abi->fp || !below || (below & ~DWU_CFA_OFFSET) || !fp ||
	    fp->how != DWU_AT || fp->base != abi->fp || fp->offset ||
	    !is_saved_at(dwu_rule_place(rule, rule->return_reg), -8))
		return DWU_NO_SHORTCUT;
	return DWU_KIND_CALL | DWU_CFA_FROM_FP | below;
}

static int by_offsets(const struct dwu_abi *abi, const struct dwu_rule *rule, bool interrupted)
{
	const struct dwu_place *fp = dwu_rule_place(rule, abi->fp), *cfa = &rule->cfa;
	s64 slot = fp ? fp->offset / -8 - 1 : 0;
	bool from_fp = cfa->base == abi->fp;

	if (cfa->how == DWU_AT && !interrupted)
		return by_saved_cfa(abi, rule);
	if (cfa->how != DWU_IS || (from_fp && !fp) || (!from_fp && cfa->base != abi->sp) ||
	    (cfa->offset & ~DWU_CFA_OFFSET) ||
	    !is_saved_at(dwu_rule_place(rule, rule->return_reg), -8) ||
	    (fp && (slot < 1 || slot > DWU_FP_SLOT || !is_saved_at(fp, -8 * (slot + 1)))))
		return DWU_NO_SHORTCUT;
	/* It has been popped already. */
	if (interrupted && !from_fp && 8 * (slot + 1) > cfa->offset)
		slot = 0;
	if (!cfa->offset || (!from_fp && 8 * (slot + 1) > cfa->offset))
		return DWU_NO_SHORTCUT;
	return DWU_KIND_CALL | (from_fp ? DWU_CFA_FROM_FP : 0) | cfa->offset | slot;
}

int dwu_shortcut_of(const struct dwu_abi *abi, const struct dwu_rule *rule, u64 fp, u64 cfa,
		    bool interrupted)
{
	if (rule->signal_frame || rule->return_reg != abi->leaf->return_reg ||
	    dwu_rule_place(rule, abi->sp))
		return DWU_NO_SHORTCUT;
	return abi->record_anywhere ? by_record(abi, rule, fp - cfa, interrupted) :
				      by_offsets(abi, rule, interrupted);
}
