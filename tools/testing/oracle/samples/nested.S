/* SPDX-License-Identifier: GPL-2.0-only */
/* Rules that compilers seldom emit, for either architecture. Registers go by DWARF number. */

#ifndef SAVED_AT
#define SAVED_AT -24
#endif
#ifndef FRAME_SIZE
#define FRAME_SIZE 48
#endif
#ifndef FIRST_ROW
#define FIRST_ROW 4
#endif

	.text
	.cfi_startproc
	.skip FIRST_ROW
	.cfi_def_cfa_offset 16
	.cfi_offset 6, -16
	.cfi_remember_state
	.skip 100 - FIRST_ROW
	.cfi_def_cfa_offset 32
	.cfi_offset 12, SAVED_AT
	.cfi_remember_state
	.skip 400
	.cfi_def_cfa 6, FRAME_SIZE
	.cfi_register 13, 1
	.cfi_escape 0x14, 14, 4 /* val_offset, which clang cannot spell */
	.cfi_remember_state
	.skip 4
	.cfi_restore 6
	.cfi_undefined 12
	.cfi_same_value 13
	.cfi_offset 15, 8
	.skip 4
	.cfi_restore_state
	.skip 4
	.cfi_restore_state
	.skip 4
	.cfi_restore_state
	.skip 4
	.cfi_endproc

#ifdef COVER_GAP
	.cfi_startproc
#endif
	.skip 32
#ifdef COVER_GAP
	.cfi_endproc
#endif

	.cfi_startproc
	.cfi_signal_frame
	.skip 4
	/* The CFA is *(r7 + 8), r3 is at r7 + 16, r12 is r6 - 8, and r13 is 1 + 2. */
	.cfi_escape 0x0f, 3, 0x77, 8, 0x06
	.cfi_escape 0x10, 3, 2, 0x77, 16
	.cfi_escape 0x16, 12, 2, 0x76, 0x78
	.cfi_escape 0x16, 13, 3, 0x31, 0x32, 0x22
	.skip 4
	.cfi_endproc
