/* SPDX-License-Identifier: GPL-2.0-only */
/* The subcommands. Each gets its own name as argv[0], and returns the exit status. */
#ifndef DWU_COMMANDS_H
#define DWU_COMMANDS_H

#define DWU_EXIT_USAGE 2

extern const char dwu_version[];

int dwu_prepare_main(int argc, char **argv);
int dwu_status_main(int argc, char **argv);
int dwu_bt_main(int argc, char **argv);
int dwu_gdb_main(int argc, char **argv);

/* End @command for an @option that it does not take itself: 'h', or a wrong one. */
_Noreturn void dwu_exit_with_help(int option, const char *command, const char *help);

#endif /* DWU_COMMANDS_H */
