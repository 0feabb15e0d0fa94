// SPDX-License-Identifier: GPL-2.0-only
/* Looks at x86 instructions. */

#include <linux/uaccess.h>
#include <asm/insn.h>

#include "internal.h"

#define CALL_RELATIVE		0xe8
#define CALL_RELATIVE_SIZE	5
/* With 2 in the reg field of the ModRM byte that follows. */
#define CALL_INDIRECT		0xff
#define LONGEST_CALL		7

int dwu_x86_code_byte(u64 address)
{
	u8 byte;

	return get_kernel_nofault(byte, (const u8 *)address) ? -1 : byte;
}

/* The kernel's test for text is not exported, but its unwinder applies it to any address. */
bool dwu_arch_may_be_code(struct dwu_walker *walker, u64 address)
{
	struct unwind_state question = { .stack_info.type = STACK_TYPE_TASK, .ip = address };

	return unwind_get_return_address(&question);
}

u64 dwu_x86_call_target(u64 address)
{
	s32 distance;

	if (dwu_x86_code_byte(address - CALL_RELATIVE_SIZE) != CALL_RELATIVE ||
	    get_kernel_nofault(distance, (const s32 *)address - 1))
		return 0;
	return address + distance;
}

/* Return the size, without prefixes, of the indirect call that starts at @bytes, or 0. */
static unsigned int indirect_call_size(const u8 *bytes)
{
	unsigned int mode = X86_MODRM_MOD(bytes[1]), base = X86_MODRM_RM(bytes[1]), size = 2;

	if (bytes[0] != CALL_INDIRECT || X86_MODRM_REG(bytes[1]) != 2)
		return 0;
	if (mode == 3)
		return size;
	if (base == 4) {
		base = X86_SIB_BASE(bytes[2]);
		size++;
	}
	if (mode == 2 || (mode == 0 && base == 5))
		return size + sizeof(s32);
	return size + mode;
}

/* Against indirect target selection, calls go through thunks that the kernel does not call text. */
static bool may_be_called(struct dwu_walker *walker, u64 target)
{
	return dwu_arch_may_be_code(walker, target) ||
	       (IS_ENABLED(CONFIG_MITIGATION_ITS) && target >= MODULES_VADDR &&
		target < MODULES_END && dwu_x86_code_byte(target) >= 0);
}

bool dwu_arch_follows_call(struct dwu_walker *walker, u64 address)
{
	u8 before[LONGEST_CALL + 1] = {};
	unsigned int size;
	u64 target;

	if (!dwu_arch_may_be_code(walker, address - 1))
		return false;
	target = dwu_x86_call_target(address);
	if (target && may_be_called(walker, target))
		return true;
	if (copy_from_kernel_nofault(before, (void *)address - LONGEST_CALL, LONGEST_CALL))
		return false;
	for (size = 2; size <= LONGEST_CALL; size++)
		if (indirect_call_size(before + LONGEST_CALL - size) == size)
			return true;
	return false;
}
