/* SPDX-License-Identifier: GPL-2.0-only */
/* What differs between kernels. Code elsewhere goes by CONFIG options, not versions. */
#ifndef DWU_COMPAT_H
#define DWU_COMPAT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
#error "dwunwind needs Linux 6.1 or later"
#endif

#if !defined(CONFIG_KALLSYMS) || !defined(CONFIG_SYSFS) || !defined(CONFIG_PROC_FS)
#error "dwunwind needs a kernel with CONFIG_KALLSYMS, CONFIG_SYSFS and CONFIG_PROC_FS"
#endif

/* Older kernels warn when asked for the probed return addresses of a task that may run. */
#define DWU_RETHOOK_WARNS (LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0))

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

/* 6.4 gave the kernel's workers within a process a flag beside that of io_uring's. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 4, 0)
#define DWU_PF_NO_USER_CODE	(PF_KTHREAD | PF_IO_WORKER | PF_USER_WORKER)
#else
#define DWU_PF_NO_USER_CODE	(PF_KTHREAD | PF_IO_WORKER)
#endif

/* 6.5 dropped the array of VMAs. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 5, 0)
#define dwu_get_user_page(mm, address, flags, page, locked) \
	get_user_pages_remote(mm, address, 1, flags, page, locked)
#else
#define dwu_get_user_page(mm, address, flags, page, locked) \
	get_user_pages_remote(mm, address, 1, flags, page, NULL, locked)
#endif

/* Before 6.6, an absent huge page is faulted in even with FOLL_NOFAULT. */
#define DWU_UNREADABLE_VMAS \
	(VM_IO | VM_PFNMAP | (LINUX_VERSION_CODE < KERNEL_VERSION(6, 6, 0) ? VM_HUGETLB : 0))

/* 6.7 hid an inode's times, and moved the path by which a file of an overlay was opened. */
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 7, 0)
#define dwu_inode_mtime(inode)		inode_get_mtime(inode)
#define dwu_file_user_path(file)	file_user_path(file)
#else
#define dwu_inode_mtime(inode)		((inode)->i_mtime)
#define dwu_file_user_path(file)	(&(file)->f_path)
#endif

#endif /* DWU_COMPAT_H */
