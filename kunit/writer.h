/* SPDX-License-Identifier: GPL-2.0-only */
/* Builds the inputs of the suites, and spells rules as text so that they compare at a glance. */
#ifndef DWU_WRITER_H
#define DWU_WRITER_H

#include <kunit/test.h>

#include "dwarf/cfi.h"
#include "dwarf/rule.h"

/* The numbers of DWARF 5, 7.7.1 and 7.24, kept apart from the ones that are under test. */
enum {
	DW_CFA_nop = 0x00,
	DW_CFA_set_loc = 0x01,
	DW_CFA_advance_loc1 = 0x02,
	DW_CFA_advance_loc2 = 0x03,
	DW_CFA_advance_loc4 = 0x04,
	DW_CFA_offset_extended = 0x05,
	DW_CFA_restore_extended = 0x06,
	DW_CFA_undefined = 0x07,
	DW_CFA_same_value = 0x08,
	DW_CFA_register = 0x09,
	DW_CFA_remember_state = 0x0a,
	DW_CFA_restore_state = 0x0b,
	DW_CFA_def_cfa = 0x0c,
	DW_CFA_def_cfa_register = 0x0d,
	DW_CFA_def_cfa_offset = 0x0e,
	DW_CFA_def_cfa_expression = 0x0f,
	DW_CFA_expression = 0x10,
	DW_CFA_offset_extended_sf = 0x11,
	DW_CFA_def_cfa_sf = 0x12,
	DW_CFA_def_cfa_offset_sf = 0x13,
	DW_CFA_val_offset = 0x14,
	DW_CFA_val_offset_sf = 0x15,
	DW_CFA_val_expression = 0x16,
	DW_CFA_AARCH64_negate_ra_state_with_pc = 0x2c,
	DW_CFA_AARCH64_negate_ra_state = 0x2d,
	DW_CFA_GNU_args_size = 0x2e,
	DW_CFA_GNU_negative_offset_extended = 0x2f,
	DW_CFA_advance_loc = 0x40,
	DW_CFA_offset = 0x80,
	DW_CFA_restore = 0xc0,
	DW_OP_deref = 0x06,
	DW_OP_plus = 0x22,
	DW_OP_lit0 = 0x30,
	DW_OP_breg0 = 0x70,
	DW_OP_bregx = 0x92,
};

/* A few bytes that can stand in a table of cases. */
struct dwu_code {
	u8 size;
	u8 bytes[39];
};

#define CODE(...)	{ sizeof((u8[]){ __VA_ARGS__ }), { __VA_ARGS__ } }
#define CODE_OF(...)	(&(const struct dwu_code)CODE(__VA_ARGS__))

/* A signed LEB128 number of one byte. */
#define SLEB(n)		((n) & 0x7f)

/* What follows a CIE's augmentation: alignments 1 and -8, and the return column 16. */
#define CIE_FACTORS	1, SLEB(-8), 16

/* Its memory lasts as long as the test. A NUL follows what has been written. */
struct dwu_writer {
	struct kunit *test;
	size_t size;
	u8 bytes[];
};

#define DWU_WRITER_ROOM	16000

struct dwu_writer *dwu_writer(struct kunit *test);
void dwu_put(struct dwu_writer *writer, const void *bytes, size_t size);
void dwu_put_int(struct dwu_writer *writer, u64 value, size_t size);

/* These append an entry of CFI, and return its offset. @body follows the CIE id or pointer. */
u32 dwu_put_entry(struct dwu_writer *writer, u32 id, const struct dwu_code *body);

/* For .debug_frame. The CIE's rule is "cfa=r7+8 r16=[cfa-8]", as just after a call on x86. */
u32 dwu_put_cie(struct dwu_writer *writer);
u32 dwu_put_fde(struct dwu_writer *writer, u32 cie, u64 start, u64 size,
		const struct dwu_code *program);

/* What has been written, as .debug_frame. */
struct dwu_cfi dwu_written_cfi(const struct dwu_writer *writer);

__printf(2, 3) void dwu_print(struct dwu_writer *writer, const char *format, ...);
void dwu_print_place(struct dwu_writer *writer, const struct dwu_place *place);
void dwu_print_rule(struct dwu_writer *writer, const struct dwu_rule *rule);

/* Return what has been printed, and start again. */
const char *dwu_printed(struct dwu_writer *writer);

/* Return a number below @limit, from a sequence that depends on @state alone. */
u32 dwu_random(u64 *state, u32 limit);

#endif /* DWU_WRITER_H */
