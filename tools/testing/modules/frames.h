/* SPDX-License-Identifier: GPL-2.0-only */
/* Makes call chains that are known by construction. */
#ifndef TEST_FRAMES_H
#define TEST_FRAMES_H

#include <linux/compiler.h>

/* A function that keeps its own frame, name and calling convention. */
#if __has_attribute(__noipa__)
#define FRAME __attribute__((__noipa__))
#else
#define FRAME __attribute__((__noinline__, __used__))
#endif

/* After a call, keeps it from becoming a jump. */
#define no_tail_call() asm volatile("nop" ::: "memory")

/* A value that the compiler cannot see through. */
#define opaque(value) ({ typeof(value) hidden_ = (value); OPTIMIZER_HIDE_VAR(hidden_); hidden_; })

#define UNMAPPED ((void *)8)

#endif /* TEST_FRAMES_H */
