// SPDX-License-Identifier: GPL-2.0-only
/* As much of gdb's remote protocol as a target needs that never runs and cannot be written. */

#include <signal.h>

#include "tools/dwunwind/gdb/gdb.h"

#define MAX_READ	4096
#define STOPPED		"S00"
#define REFUSED		"E01"

static void send(const char *packet)
{
	const char *at;
	u8 sum = 0;

	for (at = packet; *at; at++)
		sum += *at;
	printf("$%s#%02x", packet, sum);
	fflush(stdout);
}

/* Return the end of the text. */
static char *put_hex(char *to, const void *bytes, size_t size)
{
	size_t i;

	for (i = 0; i < size; i++)
		to += sprintf(to, "%02x", ((const u8 *)bytes)[i]);
	return to;
}

static void send_registers(const struct dwu_regs *regs)
{
	char reply[(DWU_NR_REGS + 1) * 2 * sizeof(u64) + 1], *end = reply;
	unsigned int i;

	for (i = 0; i < dwu_machine.nr_regs; i++) {
		u8 number = dwu_machine.regs[i].number;

		if (dwu_reg_known(regs, number))
			end = put_hex(end, &regs->value[number], sizeof(u64));
		else
			end = stpcpy(end, "xxxxxxxxxxxxxxxx");
	}
	put_hex(end, &regs->pc, sizeof(u64));
	send(reply);
}

static void send_memory(const struct dwu_state *state, const char *request)
{
	char reply[2 * MAX_READ + 1] = REFUSED;
	u8 bytes[MAX_READ];
	u64 address, size;

	if (sscanf(request, "%llx,%llx", &address, &size) == 2)
		put_hex(reply, bytes, dwu_memory_read(state, address, bytes, min(size, MAX_READ)));
	send(reply);
}

static void refuse_to_run(void)
{
	static const char message[] = "This is a record of one moment: it cannot be run.\n";
	char reply[2 * sizeof(message)] = "O";

	put_hex(reply + 1, message, strlen(message));
	send(reply);
	send(STOPPED);
}

static const char *answer_query(const char *query)
{
	if (dwu_starts_with(query, "qSupported"))
		return "PacketSize=2000;QStartNoAckMode+";
	if (dwu_starts_with(query, "qAttached"))
		return "1";
	return strcmp(query, "QStartNoAckMode") ? "" : "OK";
}

static void answer(const struct dwu_state *state, const char *packet)
{
	switch (*packet) {
	case '?':
		return send(STOPPED);
	case 'g':
		return send_registers(&state->frames.at->regs);
	case 'm':
		return send_memory(state, packet + 1);
	case 'c': case 'C': case 's': case 'S':
		return refuse_to_run();
	case 'G': case 'P': case 'M': case 'X':
		return send(REFUSED);
	case 'D': case 'H': case 'T':
		return send("OK");
	case 'k':
		exit(EXIT_SUCCESS);
	default:
		return send(answer_query(packet));
	}
}

void dwu_stub_serve(const struct dwu_state *state)
{
	char *packet = NULL;
	size_t room = 0;
	ssize_t size;

	signal(SIGINT, SIG_IGN);
	/* A pipe does not garble, so checksums and acknowledgements are passed over. */
	while (getdelim(&packet, &room, '$', stdin) > 0 &&
	       (size = getdelim(&packet, &room, '#', stdin)) > 0) {
		packet[size - 1] = '\0';
		putchar('+');
		answer(state, packet);
	}
	free(packet);
}
