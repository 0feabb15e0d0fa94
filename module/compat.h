/* SPDX-License-Identifier: GPL-2.0-only */
/* What differs between kernels. Code elsewhere goes by CONFIG options, not versions. */
#ifndef DWU_COMPAT_H
#define DWU_COMPAT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
#error "dwunwind needs Linux 6.1 or later"
#endif

/* 6.12 moved the header. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 12, 0)
#include <linux/unaligned.h>
#else
#include <asm/unaligned.h>
#endif

/* 6.4 split a module's memory by type, and renamed the helper that strips a signed address. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 4, 0)
#define dwu_module_text(mod)		((mod)->mem[MOD_TEXT].base)
#define dwu_module_text_size(mod)	((mod)->mem[MOD_TEXT].size)
#define dwu_module_init_text(mod)	((mod)->mem[MOD_INIT_TEXT].base)
#define dwu_module_init_text_size(mod)	((mod)->mem[MOD_INIT_TEXT].size)
#define dwu_module_rodata(mod)		((mod)->mem[MOD_RODATA].base)
#define dwu_module_rodata_size(mod)	((mod)->mem[MOD_RODATA].size)
#define dwu_strip_kernel_pac(address)	ptrauth_strip_kernel_insn_pac(address)
#else
#define dwu_module_text(mod)		((mod)->core_layout.base)
#define dwu_module_text_size(mod)	((mod)->core_layout.text_size)
#define dwu_module_init_text(mod)	((mod)->init_layout.base)
#define dwu_module_init_text_size(mod)	((mod)->init_layout.text_size)
#define dwu_module_rodata(mod)		((mod)->core_layout.base + (mod)->core_layout.text_size)
#define dwu_module_rodata_size(mod)	((mod)->core_layout.ro_size - (mod)->core_layout.text_size)
#define dwu_strip_kernel_pac(address)	ptrauth_strip_insn_pac(address)
#endif

#endif /* DWU_COMPAT_H */
