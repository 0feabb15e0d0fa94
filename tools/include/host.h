/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel helpers that portable code uses, on top of libc. */
#ifndef DWU_HOST_H
#define DWU_HOST_H

#include <elf.h>
#include <errno.h>
#include <limits.h>
#include <linux/types.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s8 s8;
typedef __s16 s16;
typedef __s32 s32;
typedef __s64 s64;

#define U8_MAX		UINT8_MAX
#define U16_MAX		UINT16_MAX
#define U32_MAX		UINT32_MAX
#define U64_MAX		ULLONG_MAX
#define S32_MAX		INT32_MAX
#define S64_MAX		LLONG_MAX

#define fallthrough		__attribute__((__fallthrough__))
#define noinline		__attribute__((__noinline__))
#define __packed		__attribute__((__packed__))
#define __printf(text, first)	__attribute__((__format__(printf, text, first)))
#define likely(x)		__builtin_expect(!!(x), 1)
#define unlikely(x)		__builtin_expect(!!(x), 0)

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define BIT(n)			(1UL << (n))
#define BIT_ULL(n)		(1ULL << (n))
#define GENMASK(high, low)	((~0UL >> (63 - (high))) & (~0UL << (low)))
#define DIV_ROUND_UP(n, d)	(((n) + (d) - 1) / (d))
#define ALIGN(n, to)		(((n) + (to) - 1) & ~((typeof(n))(to) - 1))
#define min(a, b)		({ typeof(a) a_ = (a); typeof(b) b_ = (b); a_ < b_ ? a_ : b_; })
#define max(a, b)		({ typeof(a) a_ = (a); typeof(b) b_ = (b); a_ > b_ ? a_ : b_; })
#define min_t(type, a, b)	min((type)(a), (type)(b))
#define max_t(type, a, b)	max((type)(a), (type)(b))
#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

#define check_add_overflow	__builtin_add_overflow
#define check_sub_overflow	__builtin_sub_overflow
#define check_mul_overflow	__builtin_mul_overflow
#define __ffs			__builtin_ctzl
#define hweight32		__builtin_popcount

#define kvcalloc(count, size, flags)		calloc(count, size)
#define kvfree(pointer)				free((void *)(pointer))
#define sort(base, count, size, compare, swap)	qsort(base, count, size, compare)
#define cond_resched()				((void)0)
#define READ_ONCE(x)				__atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value)			__atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define READ_ONCE_NOCHECK(x)			(x)

/* Both architectures are little-endian. */
#define DWU_UNALIGNED(bits)							\
static inline u##bits get_unaligned_le##bits(const void *from)			\
{										\
	u##bits value;								\
										\
	memcpy(&value, from, sizeof(value));					\
	return value;								\
}										\
static inline void put_unaligned_le##bits(u##bits value, void *to)		\
{										\
	memcpy(to, &value, sizeof(value));					\
}

DWU_UNALIGNED(16)
DWU_UNALIGNED(32)
DWU_UNALIGNED(64)

/* zlib inverts the sum on the way in and out; the kernel leaves that to the caller. */
static inline u32 crc32_le(u32 crc, const void *bytes, size_t size)
{
	return ~crc32_z(~crc, bytes, size);
}

static inline s64 sign_extend64(u64 value, int sign_bit)
{
	return (s64)(value << (63 - sign_bit)) >> (63 - sign_bit);
}

#endif /* DWU_HOST_H */
