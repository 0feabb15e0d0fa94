/* SPDX-License-Identifier: GPL-2.0-only */
/* Frames that no compiler makes: odd CFI, CFI that lies, and none. */

#ifdef __x86_64__
#define FP	6
#define SP	7
#define RA	16
.macro	enter_frame
	push	%rbp
.endm
.macro	link_frame
	mov	%rsp, %rbp
.endm
.macro	call_back
	call	*%rdi
.endm
.macro	leave_frame
	pop	%rbp
	ret
.endm
.macro	go_to label
	jmp	\label
.endm
.macro	store_at_zero
	movq	%rax, 0
.endm
#else
#define FP	29
#define SP	31
#define RA	30
.macro	enter_frame
	stp	x29, x30, [sp, #-16]!
.endm
.macro	link_frame
	mov	x29, sp
.endm
.macro	call_back
	blr	x0
.endm
.macro	leave_frame
	ldp	x29, x30, [sp], #16
	ret
.endm
.macro	go_to label
	b	\label
.endm
.macro	store_at_zero
	mov	x0, #0
	str	x0, [x0]
.endm
#endif

.macro	function name
	.globl	\name
	.type	\name, %function
\name:
	.cfi_startproc
.endm

.macro	framed_function name
	function \name
	enter_frame
	.cfi_def_cfa_offset 16
	.cfi_offset FP, -16
	.cfi_offset RA, -8
.endm

.macro	end name
	.cfi_endproc
	.size	\name, . - \name
.endm

.macro	call_and_end name
	call_back
	leave_frame
	end	\name
.endm

	.text
	function faulting_leaf
	store_at_zero
	ret
	end	faulting_leaf

	framed_function remembering
	.irp	wrong, 32, 48, 64
	.cfi_remember_state
	.cfi_def_cfa_offset \wrong
	nop
	.endr
	.rept	3
	nop
	.cfi_restore_state
	.endr
	call_and_end remembering

	/* The CFA is sp + 2 * 8, and the return address is at CFA - 8. */
	framed_function by_expression
	.cfi_escape 0x0f, 6, 0x70 + SP, 0, 0x32, 0x38, 0x1e, 0x22
	.cfi_escape 0x10, RA, 2, 0x38, 0x1c
	call_and_end by_expression

	/* A skip back to itself. */
	framed_function endless_expression
	.cfi_escape 0x0f, 3, 0x2f, 0xfd, 0xff
	call_and_end endless_expression

	/* The return address is said to be the frame's own pc, and the CFA to rise for ever. */
	framed_function own_caller
#ifdef __x86_64__
	.cfi_escape 0x16, RA, 3, 0x80, 0, 0x96
#else
	.cfi_escape 0x16, RA, 4, 0x92, 32, 0, 0x96
#endif
	call_and_end own_caller

	/* The CFA is -4096, which is in the kernel. */
	framed_function wild_cfa
	.cfi_escape 0x0f, 3, 0x0b, 0x00, 0xf0
	call_and_end wild_cfa

	.globl	returning_code, looping_code, end_of_code
returning_code:
	enter_frame
	call_back
	leave_frame
looping_code:
	enter_frame
	link_frame
	call_back
1:	go_to	1b
end_of_code:

	.section .note.GNU-stack, "", %progbits
