// SPDX-License-Identifier: GPL-2.0-only
/* `dwunwind gdb`: takes one trace with its registers, and becomes a gdb that is set up for it. */

#include <err.h>
#include <fcntl.h>
#include <getopt.h>
#include <unistd.h>

#include "tools/dwunwind/commands.h"
#include "tools/dwunwind/gdb/gdb.h"
#include "tools/dwunwind/gdb/symbols.h"
#include "tools/dwunwind/show/ask.h"
#include "tools/dwunwind/show/traces.h"

/* Not for users: gdb starts the stub with this, and the descriptor of the trace. */
#define STUB_OPTION "--stub"

struct session {
	int thread;
	int crash;
	bool all_modules;
	struct dwu_system system;
	struct dwu_state state;
	json_t *trace;
	DWU_DECLARE_ARRAY(const char *, arguments);
};

static const char help[] =
	"Usage: dwunwind gdb [OPTION...] TID [-- GDB_ARGUMENT...]\n"
	"       dwunwind gdb [OPTION...] --crash N [-- GDB_ARGUMENT...]\n"
	"Open gdb on the kernel frames of a thread, or of a crash.\n\n"
	"  -c, --crash N         an Oops or WARN of /proc/dwunwind/crashes; N may be 'last'\n"
	"  -d, --debug-path DIR  look for vmlinux and unstripped modules in DIR too\n"
	"  -m, --all-modules     load every module's symbols, not only of those in the trace\n"
	"  -h, --help            show this text\n";

static void take_option(struct session *session, int option)
{
	switch (option) {
	case 1:
		if (session->thread)
			errx(DWU_EXIT_USAGE, "give one thread id; arguments for gdb follow '--'");
		session->thread = dwu_parse_number(optarg, "thread id");
		return;
	case 'c':
		session->crash = dwu_parse_crash(optarg);
		return;
	case 'd':
		if (access(optarg, X_OK))
			err(DWU_EXIT_USAGE, "--debug-path needs a folder: %s", optarg);
		*dwu_append(&session->system.folders) = optarg;
		return;
	case 'm':
		session->all_modules = true;
		return;
	default:
		dwu_exit_with_help(option, "gdb", help);
	}
}

static void parse_options(struct session *session, int argc, char **argv)
{
	static const struct option options[] = {
		{ "crash", required_argument, NULL, 'c' },
		{ "debug-path", required_argument, NULL, 'd' },
		{ "all-modules", no_argument, NULL, 'm' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int option;

	while ((option = getopt_long(argc, argv, "-c:d:mh", options, NULL)) != -1)
		take_option(session, option);
	if (!session->thread == !session->crash)
		errx(DWU_EXIT_USAGE, "give either a thread id or --crash N");
}

/* Return the module's text, for free(). */
static char *take_trace(struct session *session)
{
	char *text = session->crash ? dwu_ask_crash(session->crash, true) :
				      dwu_ask_thread(session->thread, true);
	json_t *traces = json_array();

	if (!text) {
		dwu_warn_no_thread(session->thread);
		exit(EXIT_FAILURE);
	}
	dwu_traces_parse(traces, text);
	session->trace = json_array_get(traces, 0);
	dwu_state_parse(&session->state, text);
	if (!session->state.frames.count)
		errx(EXIT_FAILURE, "%.*s has no kernel frames; for user frames try 'dwunwind bt'",
		     (int)strcspn(text, "\n"), text);
	return text;
}

static void add_command(struct session *session, const char *command)
{
	if (!command)
		return;
	/* These run before any of the user's commands. */
	*dwu_append(&session->arguments) = "-iex";
	*dwu_append(&session->arguments) = command;
}

static void add_settings(struct session *session)
{
	static const char *const settings[] = {
		"set confirm off",
		"set osabi none",
		"set may-call-functions off",
		"set may-write-memory off",
		"set may-write-registers off",
		"set backtrace past-main on",
		"set backtrace past-entry on",
		"set print symbol-loading off",
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(settings); i++)
		add_command(session, settings[i]);
}

static void add_guide(struct session *session)
{
	json_t *block = json_object_get(session->trace, "kernel");
	size_t nr_frames = json_array_size(json_object_get(block, "frames"));
	bool complete = json_is_true(json_object_get(block, "complete"));
	struct dwu_draft file = {};

	if (!complete)
		warnx("the trace %s", dwu_text_of(block, "outcome"));
	else if (session->state.frames.count < nr_frames)
		warnx("only the first %zu of %zu frames kept their registers; %s",
		      session->state.frames.count, nr_frames, "'dwunwind bt' shows them all");
	dwu_guide_file(&file, &session->state,
		       complete && session->state.frames.count == nr_frames);
	add_command(session, dwu_format("file " DWU_INHERITED, getpid(),
					dwu_memory_file(file.bytes.at, file.bytes.count)));
	dwu_draft_free(&file);
}

static bool is_unloaded(json_t *frame)
{
	json_t *note = json_array_get(json_object_get(frame, "notes"), 0);

	return note && strstr(json_string_value(note), "<unloaded since>");
}

/* Return the names of the objects that gdb is to load, as the keys of an object. */
static json_t *choose_objects(const struct session *session)
{
	json_t *names = json_pack("{s:n}", DWU_VMLINUX), *frame;
	char *loaded = session->all_modules ? dwu_read_file(strdup("/proc/modules")) : NULL;
	char *rest = loaded, *line;
	size_t i;

	json_array_foreach(dwu_frames_of(session->trace, "kernel"), i, frame) {
		const char *object = dwu_text_of(frame, "object");

		if (is_unloaded(frame))
			warnx("the code of%s has been unloaded since", dwu_text_of(frame, "text"));
		else if (object)
			json_object_setn(names, object, strcspn(object, " "), json_null());
	}
	while ((line = strsep(&rest, "\n")) && *line)
		json_object_setn(names, line, strcspn(line, " "), json_null());
	free(loaded);
	return names;
}

static void add_symbols(struct session *session)
{
	json_t *names = choose_objects(session), *unused;
	const char *name;

	dwu_system_init(&session->system);
	dwu_system_list_modules(&session->system);
	json_object_foreach(names, name, unused)
		add_command(session, dwu_symbols_command(&session->system, &session->state, name));
	json_decref(names);
}

/* gdb hands this to a shell, so it is made of numbers alone. */
static void add_stub(struct session *session, const char *text)
{
	int self = open("/proc/self/exe", O_RDONLY);

	if (self < 0)
		err(EXIT_FAILURE, "cannot open /proc/self/exe");
	add_command(session, dwu_format("target remote | exec /proc/self/fd/%d gdb %s %d", self,
					STUB_OPTION, dwu_memory_file(text, strlen(text))));
}

static void introduce(const char *text)
{
	int kcore = open(DWU_KCORE, O_RDONLY | O_CLOEXEC);

	fprintf(stderr, "%.*s\nRegisters and stacks are as they were then. ",
		(int)strcspn(text, "\n"), text);
	if (kcore >= 0)
		fputs("Other memory is the live kernel's, read-only.\n", stderr);
	else
		fprintf(stderr, "No other memory can be read: %s: %m.\n", DWU_KCORE);
}

static int run_stub(int fd)
{
	struct dwu_state state;

	dwu_state_parse(&state, dwu_read_all(fd) ?: "");
	if (!state.frames.count)
		errx(DWU_EXIT_USAGE, STUB_OPTION " is for gdb to use");
	dwu_stub_serve(&state);
	return EXIT_SUCCESS;
}

int dwu_gdb_main(int argc, char **argv)
{
	static struct session session = { .system.root = "" };
	const char *gdb = getenv("GDB") ?: "gdb";
	char *text;

	if (argc == 3 && !strcmp(argv[1], STUB_OPTION))
		return run_stub(dwu_parse_number(argv[2], "descriptor"));
	parse_options(&session, argc, argv);
	text = take_trace(&session);
	*dwu_append(&session.arguments) = gdb;
	*dwu_append(&session.arguments) = "-q";
	add_settings(&session);
	add_guide(&session);
	add_symbols(&session);
	add_stub(&session, text);
	while (optind <= argc)
		*dwu_append(&session.arguments) = argv[optind++];
	introduce(text);
	execvp(gdb, (char **)session.arguments.at);
	errx(EXIT_FAILURE, "cannot run %s: %m; install gdb, or name it in $GDB", gdb);
}
