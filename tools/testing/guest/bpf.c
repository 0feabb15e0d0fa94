// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs a JITed BPF program that calls bpf_user_rnd_u32(): as a socket filter
 * under test, or, given the BTF id of the system call getpgid, on entry to that.
 */

#include <err.h>
#include <linux/bpf.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int bpf(enum bpf_cmd command, union bpf_attr *attributes)
{
	int result = syscall(SYS_bpf, command, attributes, sizeof(*attributes));

	if (result < 0)
		err(1, "command %d", command);
	return result;
}

int main(int count, char **arguments)
{
	static const struct bpf_insn code[] = {
		{ .code = BPF_JMP | BPF_CALL, .imm = BPF_FUNC_get_prandom_u32 },
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	static union bpf_attr load, use;
	static char packet[64];

	load.prog_type = BPF_PROG_TYPE_SOCKET_FILTER;
	load.insns = (uintptr_t)code;
	load.insn_cnt = sizeof(code) / sizeof(struct bpf_insn);
	load.license = (uintptr_t)"GPL";
	if (count > 1) {
		load.prog_type = BPF_PROG_TYPE_TRACING;
		load.expected_attach_type = BPF_TRACE_FENTRY;
		load.attach_btf_id = atoi(arguments[1]);
		use.raw_tracepoint.prog_fd = bpf(BPF_PROG_LOAD, &load);
		bpf(BPF_RAW_TRACEPOINT_OPEN, &use);
		return getpgid(0) < 0;
	}
	use.test.prog_fd = bpf(BPF_PROG_LOAD, &load);
	use.test.data_in = (uintptr_t)packet;
	use.test.data_size_in = sizeof(packet);
	return bpf(BPF_PROG_TEST_RUN, &use);
}
