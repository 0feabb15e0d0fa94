// SPDX-License-Identifier: GPL-2.0-only
/* Call frame instructions, and the expressions in them. */

#include "dwarf/expression.h"
#include "dwarf/rows.h"
#include "writer.h"

/* Every FDE covers these addresses. Rows are printed by their offset from the first. */
#define START	0x1000
#define END	0x101000

#define REMEMBER_4 \
	DW_CFA_remember_state, DW_CFA_remember_state, DW_CFA_remember_state, DW_CFA_remember_state

static const struct dwu_code plain_cie = CODE(1, 0, 1, SLEB(-8), 16, DW_CFA_def_cfa, 7, 8);

/* Without @cie, it is plain_cie. */
struct rows_case {
	struct dwu_code program;
	const char *expected;
	struct dwu_code cie;
};

static const struct rows_case advances[] = {
	{ CODE(DW_CFA_nop), "0: cfa=r7+8" },
	{ CODE(DW_CFA_advance_loc + 63, DW_CFA_def_cfa_offset, 16), "0: cfa=r7+8; 3f: cfa=r7+16" },
	{ CODE(DW_CFA_advance_loc1, 0xfe), "0: cfa=r7+8; fe: cfa=r7+8" },
	{ CODE(DW_CFA_advance_loc2, 1, 0x82), "0: cfa=r7+8; 8201: cfa=r7+8" },
	{ CODE(DW_CFA_advance_loc4, 1, 2, 3, 0), "0: cfa=r7+8; 30201: cfa=r7+8" },
	{ CODE(DW_CFA_set_loc, 0x20, 0x10, 0, 0, 0, 0, 0, 0), "0: cfa=r7+8; 20: cfa=r7+8" },
	{ CODE(DW_CFA_advance_loc + 0, DW_CFA_def_cfa_offset, 16), "0: cfa=r7+16" },
	{ CODE(DW_CFA_advance_loc4, 0, 0, 0, 1, DW_CFA_def_cfa_offset, 16), "0: cfa=r7+8" },
	{ CODE(DW_CFA_advance_loc + 3, DW_CFA_offset + 30, 2),
	  "0: cfa=r31+0; c: cfa=r31+0 r30=[cfa-8]",
	  CODE(1, 0, 4, SLEB(-4), 30, DW_CFA_def_cfa, 31, 0) },
};

static const struct rows_case cfas[] = {
	{ CODE(DW_CFA_def_cfa, 6, 0x80, 0x01), "0: cfa=r6+128" },
	{ CODE(DW_CFA_def_cfa_sf, 6, SLEB(-2)), "0: cfa=r6+16" },
	{ CODE(DW_CFA_def_cfa_register, 6), "0: cfa=r6+8" },
	{ CODE(DW_CFA_def_cfa_register, 32), "0: cfa=other+8" },
	{ CODE(DW_CFA_def_cfa_offset, 0x7f), "0: cfa=r7+127" },
	{ CODE(DW_CFA_def_cfa_offset_sf, 3), "0: cfa=r7-24" },
	{ CODE(DW_CFA_def_cfa_expression, 3, DW_OP_breg0 + 6, SLEB(-8), DW_OP_deref),
	  "0: cfa=[r6-8]" },
	/* The CIE has 16 bytes, the FDE's header 24, and the instruction's own number one. */
	{ CODE(DW_CFA_def_cfa_expression, 1, DW_OP_lit0), "0: cfa=expression@41" },
	{ CODE(DW_CFA_def_cfa_expression, 1, DW_OP_lit0, DW_CFA_def_cfa, 10, 0), "0: cfa=r10+0" },
};

static const struct rows_case registers[] = {
	{ CODE(DW_CFA_offset + 3, 2), "0: cfa=r7+8 r3=[cfa-16]" },
	{ CODE(DW_CFA_offset_extended, 31, 0x7f), "0: cfa=r7+8 r31=[cfa-1016]" },
	{ CODE(DW_CFA_offset_extended_sf, 3, SLEB(-1)), "0: cfa=r7+8 r3=[cfa+8]" },
	{ CODE(DW_CFA_GNU_negative_offset_extended, 3, 2), "0: cfa=r7+8 r3=[cfa+16]" },
	{ CODE(DW_CFA_val_offset, 3, 2), "0: cfa=r7+8 r3=cfa-16" },
	{ CODE(DW_CFA_val_offset_sf, 3, SLEB(-2)), "0: cfa=r7+8 r3=cfa+16" },
	{ CODE(DW_CFA_register, 3, 5), "0: cfa=r7+8 r3=r5+0" },
	{ CODE(DW_CFA_register, 3, 32), "0: cfa=r7+8 r3=other+0" },
	{ CODE(DW_CFA_undefined, 16), "0: cfa=r7+8 r16=undefined" },
	{ CODE(DW_CFA_expression, 6, 2, DW_OP_breg0 + 6, 0), "0: cfa=r7+8 r6=[r6+0]" },
	{ CODE(DW_CFA_expression, 6, 1, DW_OP_lit0), "0: cfa=r7+8 r6=[expression@42]" },
	{ CODE(DW_CFA_val_expression, 18, 2, DW_OP_breg0 + 18, SLEB(-8)), "0: cfa=r7+8 r18=r18-8" },
	{ CODE(DW_CFA_val_expression, 6, 1, DW_OP_lit0), "0: cfa=r7+8 r6=expression@42" },
	{ CODE(DW_CFA_offset + 6, 1, DW_CFA_offset + 12, 2, DW_CFA_offset + 3, 3,
	       DW_CFA_offset + 6, 4), "0: cfa=r7+8 r3=[cfa-24] r6=[cfa-32] r12=[cfa-16]" },
	{ CODE(DW_CFA_offset + 3, 1, DW_CFA_offset + 6, 2, DW_CFA_same_value, 3,
	       DW_CFA_same_value, 4), "0: cfa=r7+8 r6=[cfa-16]" },
};

static const struct rows_case ignored[] = {
	{ CODE(DW_CFA_GNU_args_size, 0x80, 0x01, DW_CFA_def_cfa_offset, 16), "0: cfa=r7+16" },
	{ CODE(DW_CFA_AARCH64_negate_ra_state, DW_CFA_def_cfa_offset, 16), "0: cfa=r7+16" },
	{ CODE(DW_CFA_AARCH64_negate_ra_state_with_pc, DW_CFA_def_cfa_offset, 16), "0: cfa=r7+16" },
	/* Vector registers, and a number that a narrow type would take for r3. */
	{ CODE(DW_CFA_offset + 32, 1, DW_CFA_offset_extended, 72, 2, DW_CFA_restore_extended, 72,
	       DW_CFA_undefined, 0x83, 0x80, 0x04), "0: cfa=r7+8" },
};

static const struct rows_case restores[] = {
	{ CODE(DW_CFA_offset + 3, 2, DW_CFA_restore + 3), "0: cfa=r7+8" },
	{ CODE(DW_CFA_undefined, 16, DW_CFA_same_value, 3, DW_CFA_restore + 16,
	       DW_CFA_restore_extended, 3), "0: cfa=r7+8 r3=[cfa-16] r16=[cfa-8]",
	  CODE(1, 0, CIE_FACTORS, DW_CFA_def_cfa, 7, 8, DW_CFA_offset + 16, 1,
	       DW_CFA_offset + 3, 2) },
	{ CODE(DW_CFA_remember_state, DW_CFA_def_cfa_offset, 16, DW_CFA_offset + 3, 2,
	       DW_CFA_remember_state, DW_CFA_def_cfa, 6, 24, DW_CFA_restore + 3,
	       DW_CFA_remember_state, DW_CFA_undefined, 6,
	       DW_CFA_advance_loc + 1, DW_CFA_restore_state,
	       DW_CFA_advance_loc + 1, DW_CFA_restore_state,
	       DW_CFA_advance_loc + 1, DW_CFA_restore_state),
	  "0: cfa=r6+24 r6=undefined; 1: cfa=r6+24; 2: cfa=r7+16 r3=[cfa-16]; 3: cfa=r7+8" },
	{ CODE(REMEMBER_4, REMEMBER_4), "0: cfa=r7+8" },
};

static const struct rows_case refusals[] = {
	{ CODE(DW_CFA_advance_loc + 2, DW_CFA_offset + 3, 2, 0x17, DW_CFA_advance_loc + 2),
	  "0: cfa=r7+8; 2: an instruction is unknown" },
	{ CODE(DW_CFA_def_cfa, 6), "0: an instruction is cut short" },
	{ CODE(DW_CFA_advance_loc2, 1), "0: an instruction is cut short" },
	{ CODE(DW_CFA_expression, 6, 9, DW_OP_lit0), "0: an instruction is cut short" },
	{ CODE(DW_CFA_restore_state), "0: a state is restored that was not remembered" },
	{ CODE(REMEMBER_4, REMEMBER_4, DW_CFA_remember_state),
	  "0: remembered states nest too deeply" },
	{ CODE(DW_CFA_set_loc, 0xff, 0x0f, 0, 0, 0, 0, 0, 0), "0: an address goes backwards" },
	{ CODE(DW_CFA_def_cfa_offset, 0x80, 0x80, 0x80, 0x80, 0x08),
	  "0: an offset is out of range" },
	{ CODE(DW_CFA_offset + 3, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01),
	  "0: an offset is out of range" },
	{ CODE(DW_CFA_GNU_negative_offset_extended, 3, 0x80, 0x80, 0x80, 0x80, 0x01),
	  "0: an offset is out of range" },
	{ CODE(DW_CFA_def_cfa_expression, 1, DW_OP_lit0, DW_CFA_def_cfa_offset, 8),
	  "0: half of a CFA rule is changed that is no register and offset" },
	{ CODE(DW_CFA_advance_loc + 2), "0: an address is out of range",
	  CODE(1, 0, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x01, 1, 16) },
	{ CODE(DW_CFA_nop), "0: the CIE moves the address",
	  CODE(1, 0, CIE_FACTORS, DW_CFA_advance_loc + 1) },
	{ CODE(DW_CFA_def_cfa, 7, 8), "0: an instruction is unknown",
	  CODE(1, 0, CIE_FACTORS, 0x3f) },
	{ CODE(DW_CFA_nop), "0: the return address is not in a general register",
	  CODE(1, 0, 1, SLEB(-8), 32) },
};

struct fixture {
	struct dwu_cfi cfi;
	struct dwu_cie cie;
	struct dwu_rows rows;
};

static void start_rows(struct kunit *test, struct fixture *f, const struct rows_case *rows_case)
{
	struct dwu_writer *writer = dwu_writer(test);
	struct dwu_entry entry;
	struct dwu_fde fde;
	u32 offset;

	dwu_put_entry(writer, U32_MAX, rows_case->cie.size ? &rows_case->cie : &plain_cie);
	offset = dwu_put_fde(writer, 0, START, END - START, &rows_case->program);
	f->cfi = dwu_written_cfi(writer);
	KUNIT_ASSERT_EQ(test, dwu_cie_parse(&f->cfi, 0, &f->cie), 0);
	KUNIT_ASSERT_EQ(test, dwu_entry_parse(&f->cfi, offset, &entry), 0);
	KUNIT_ASSERT_EQ(test, dwu_fde_parse(&f->cfi, &entry, &f->cie, &fde), 0);
	dwu_rows_start(&f->rows, &f->cfi, &f->cie, &fde);
}

/* Also check that the rows tile the FDE, and that a refused one gives no CFA. */
static const char *describe_rows(struct dwu_writer *text, struct dwu_rows *rows)
{
	u64 end = START;

	while (dwu_rows_next(rows)) {
		KUNIT_ASSERT_TRUE(text->test, rows->start == end && rows->end > end);
		dwu_print(text, "%s%llx: ", end == START ? "" : "; ", rows->start - START);
		end = rows->end;
		if (rows->refusal) {
			KUNIT_EXPECT_TRUE(text->test, rows->rule.cfa.how == DWU_UNDEFINED);
			dwu_print(text, "%s", rows->refusal);
		} else {
			dwu_print_rule(text, &rows->rule);
		}
	}
	KUNIT_EXPECT_EQ(text->test, end, END);
	return dwu_printed(text);
}

/* All cases share one iterator, as all the FDEs of a file do. */
static void check_rows(struct kunit *test, const struct rows_case *all, size_t count)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);
	struct dwu_writer *text = dwu_writer(test);
	size_t i;

	KUNIT_ASSERT_NOT_NULL(test, f);
	for (i = 0; i < count; i++) {
		start_rows(test, f, &all[i]);
		KUNIT_EXPECT_STREQ_MSG(test, describe_rows(text, &f->rows), all[i].expected,
				       "case %zu", i);
	}
}

static void advancing(struct kunit *test)
{
	check_rows(test, advances, ARRAY_SIZE(advances));
}

static void defining_the_cfa(struct kunit *test)
{
	check_rows(test, cfas, ARRAY_SIZE(cfas));
}

static void defining_registers(struct kunit *test)
{
	check_rows(test, registers, ARRAY_SIZE(registers));
}

static void instructions_without_effect(struct kunit *test)
{
	check_rows(test, ignored, ARRAY_SIZE(ignored));
}

static void restoring(struct kunit *test)
{
	check_rows(test, restores, ARRAY_SIZE(restores));
}

static void refusing(struct kunit *test)
{
	check_rows(test, refusals, ARRAY_SIZE(refusals));
}

/* What each reduces to when it gives a value, and when it gives an address. */
static const struct expression_case {
	struct dwu_code code;
	const char *as_value;
	const char *as_address;
} expressions[] = {
	{ CODE(DW_OP_breg0, 0), "r0+0", "[r0+0]" },
	{ CODE(DW_OP_breg0 + 31, 0xa0, 0x01), "r31+160", "[r31+160]" },
	{ CODE(DW_OP_bregx, 29, SLEB(-16)), "r29-16", "[r29-16]" },
	{ CODE(DW_OP_bregx, 46, 0), "other+0", "[other+0]" },
	{ CODE(DW_OP_breg0 + 6, SLEB(-40), DW_OP_deref), "[r6-40]", "" },
	{ CODE(DW_OP_breg0 + 6, 0, DW_OP_deref, DW_OP_deref), "", "" },
	{ CODE(DW_OP_breg0 + 6, 0, DW_OP_plus), "", "" },
	{ CODE(DW_OP_breg0 + 6, 0x80, 0x80, 0x80, 0x80, 0x08), "", "" },
	{ CODE(DW_OP_breg0 + 6), "", "" },
	{ CODE(DW_OP_breg0 - 1, 0), "", "" },
	{ CODE(DW_OP_breg0 + 32, 0), "", "" },
	{ {}, "", "" },
};

static const char *reduce(struct dwu_writer *text, const struct dwu_code *code, enum dwu_how how)
{
	struct dwu_place place;

	if (dwu_expression_reduce(dwu_cursor(code->bytes, code->size), how, &place))
		dwu_print_place(text, &place);
	return dwu_printed(text);
}

static void reducing_expressions(struct kunit *test)
{
	struct dwu_writer *text = dwu_writer(test);
	const struct expression_case *e;

	for (e = expressions; e < expressions + ARRAY_SIZE(expressions); e++) {
		KUNIT_EXPECT_STREQ(test, reduce(text, &e->code, DWU_IS), e->as_value);
		KUNIT_EXPECT_STREQ(test, reduce(text, &e->code, DWU_AT), e->as_address);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(advancing),
	KUNIT_CASE(defining_the_cfa),
	KUNIT_CASE(defining_registers),
	KUNIT_CASE(instructions_without_effect),
	KUNIT_CASE(restoring),
	KUNIT_CASE(refusing),
	KUNIT_CASE(reducing_expressions),
	{}
};

static struct kunit_suite rows_suite = { .name = "dwu_rows", .test_cases = cases };

kunit_test_suite(rows_suite);
