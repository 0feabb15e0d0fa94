/* SPDX-License-Identifier: GPL-2.0-only */
/* The subcommands. Each gets its own name as argv[0], and returns the exit status. */
#ifndef DWU_COMMANDS_H
#define DWU_COMMANDS_H

#define DWU_EXIT_USAGE 2

int dwu_prepare_main(int argc, char **argv);

#endif /* DWU_COMMANDS_H */
