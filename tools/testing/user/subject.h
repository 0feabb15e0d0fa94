/* SPDX-License-Identifier: GPL-2.0-only */
/* "subject SCENE" runs main() > chain_a() > chain_b() > the scene, for probe to look at. */
#ifndef SUBJECT_H
#define SUBJECT_H

/* Where a subject says, once it is about to sleep, which of its threads to look at. */
#define READY_FD 3

/* A function that keeps its own frame and name, and what keeps a call from becoming a jump. */
#define FRAME		__attribute__((__noipa__))
#define no_tail_call()	asm volatile("nop" ::: "memory")

void rest(void);

/* In library.c. It calls back. */
void through_library(void (*callback)(void));

/* In unusual.S. Each but the first calls @callback. */
void faulting_leaf(void);
void remembering(void (*callback)(void));
void by_expression(void (*callback)(void));
void endless_expression(void (*callback)(void));
void own_caller(void (*callback)(void));
void wild_cfa(void (*callback)(void));

/* Code to be copied elsewhere and called with a callback: one that returns, one that does not. */
extern const char returning_code[], looping_code[], end_of_code[];

#endif /* SUBJECT_H */
