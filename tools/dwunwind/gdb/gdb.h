/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * `dwunwind gdb`. gdb's own unwinder would go astray wherever the kernel's CFI does, so it is
 * given a guide: an ELF file whose CFI says, for each frame, what the module recovered of its
 * caller. It comes before all other files, so its CFI wins. Memory comes from a stub on a pipe.
 */
#ifndef DWU_GDB_H
#define DWU_GDB_H

#include "tools/dwunwind/map/records.h"
#include "tools/dwunwind/show/state.h"

/* A gate is a made-up frame between two real ones. Each kind has a stretch of made-up code. */
enum dwu_gate {
	DWU_GATE_INTERRUPT,
	DWU_GATE_STACK_SWITCH,
	DWU_GATE_END,
	DWU_NR_GATES
};

/* No kernel has memory here. */
#define DWU_GATES	0x00dd000000000000ULL
#define DWU_GATE_BYTES	0x1000

static inline u64 dwu_gate_code(enum dwu_gate gate)
{
	return DWU_GATES + gate * DWU_GATE_BYTES;
}

/* Fill @cfi with the guide's .debug_frame. @complete: the last frame is the end of the stack. */
void dwu_guide_cfi(struct dwu_draft *cfi, const struct dwu_state *state, bool complete);

/* Fill @file with the whole guide. */
void dwu_guide_file(struct dwu_draft *file, const struct dwu_state *state, bool complete);

/* Answer gdb on standard input and output until it leaves. */
void dwu_stub_serve(const struct dwu_state *state);

#define DWU_KCORE "/proc/kcore"

/* Read some of @size bytes at @address, from a saved stack or else live. Return how many. */
size_t dwu_memory_read(const struct dwu_state *state, u64 address, u8 *to, size_t size);

#endif /* DWU_GDB_H */
