// SPDX-License-Identifier: GPL-2.0-only
/* Stack markers and saved registers, in the words that tools expect from an x86 kernel. */

#include <linux/uaccess.h>

#include "internal.h"
#include "report/arch.h"

#define CODE_BEFORE	42
#define CODE_AFTER	21

static const char *const stack_names[DWU_MAX_STACKS] = {
	[DWU_TASK_STACK] = "TASK",
	[DWU_IRQ_STACK] = "IRQ",
	[DWU_X86_DOUBLE_FAULT_STACK] = "#DF",
	[DWU_X86_NMI_STACK] = "NMI",
	[DWU_X86_DEBUG_STACK] = "#DB",
	[DWU_X86_MACHINE_CHECK_STACK] = "#MC",
	[DWU_X86_VC_STACK] = "#VC",
	[DWU_X86_VC2_STACK] = "#VC2",
	[DWU_X86_ENTRY_STACK] = "ENTRY_TRAMPOLINE",
};

void dwu_arch_report_stack(struct dwu_report *report, unsigned int stack, bool leaving)
{
	dwu_report_line(report, " <%s%s>", leaving ? "/" : "", stack_names[stack]);
}

static void report_code(struct dwu_report *report, const struct pt_regs *regs, bool user)
{
	u8 code[CODE_BEFORE + 1 + CODE_AFTER];
	unsigned long start = regs->ip - CODE_BEFORE;

	if (user && !report->trace->of_current)
		return;
	if (user ? copy_from_user_nmi(code, (const void __user *)start, sizeof(code)) :
		   copy_from_kernel_nofault(code, (const void *)start, sizeof(code)))
		dwu_report_line(report, "Code: Unable to access opcode bytes at 0x%lx.", start);
	else
		dwu_report_line(report, "Code: %*ph <%02x> %*ph", CODE_BEFORE, code,
				code[CODE_BEFORE], CODE_AFTER, code + CODE_BEFORE + 1);
}

static void report_general_registers(struct dwu_report *report, const struct pt_regs *regs)
{
	dwu_report_line(report, "RAX: %016lx RBX: %016lx RCX: %016lx", regs->ax, regs->bx,
			regs->cx);
	dwu_report_line(report, "RDX: %016lx RSI: %016lx RDI: %016lx", regs->dx, regs->si,
			regs->di);
	dwu_report_line(report, "RBP: %016lx R08: %016lx R09: %016lx", regs->bp, regs->r8,
			regs->r9);
	dwu_report_line(report, "R10: %016lx R11: %016lx R12: %016lx", regs->r10, regs->r11,
			regs->r12);
	dwu_report_line(report, "R13: %016lx R14: %016lx R15: %016lx", regs->r13, regs->r14,
			regs->r15);
}

/* Of a partial frame, nothing below the ip field exists. */
static const struct pt_regs *saved_regs(const struct dwu_report *report, u64 address, bool partial)
{
	size_t missing = partial ? IRET_FRAME_OFFSET : 0;
	const void *bytes = dwu_trace_bytes(report->trace, address + missing,
					    sizeof(struct pt_regs) - missing);

	return bytes ? bytes - missing : NULL;
}

static void report_registers(struct dwu_report *report, const struct pt_regs *regs, bool partial)
{
	dwu_report_line(report, "RIP: %04x:%pS", (u16)regs->cs, (void *)regs->ip);
	report_code(report, regs, regs->cs & SEGMENT_RPL_MASK);
	if (partial || regs->orig_ax == -1)
		dwu_report_line(report, "RSP: %04x:%016lx EFLAGS: %08lx", (u16)regs->ss, regs->sp,
				regs->flags);
	else
		dwu_report_line(report, "RSP: %04x:%016lx EFLAGS: %08lx ORIG_RAX: %016lx",
				(u16)regs->ss, regs->sp, regs->flags, regs->orig_ax);
	if (!partial)
		report_general_registers(report, regs);
}

/* The RIP line stands for the interrupted frame. */
bool dwu_arch_report_boundary(struct dwu_report *report, const struct dwu_frame *frame)
{
	bool partial = frame->boundary == DWU_PARTIAL_EXCEPTION;
	const struct pt_regs *regs = saved_regs(report, frame->entry_regs, partial);

	if (frame->guess)
		return false;
	if (regs && report->registers)
		report_registers(report, regs, partial);
	else
		dwu_report_line(report, "RIP: %04x:%pS", __KERNEL_CS, (void *)frame->pc);
	return true;
}

void dwu_arch_report_user_regs(struct dwu_report *report)
{
	bool partial = report->trace->user_regs_are_partial;
	const struct pt_regs *regs = saved_regs(report, report->trace->user_regs, partial);

	if (regs && report->registers)
		report_registers(report, regs, partial);
}
