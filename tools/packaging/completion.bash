# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Commands and options come from the command's own help, so they cannot fall behind.

_dwunwind_words() {
	local program=$1 word=$2 previous=$3

	if ((COMP_CWORD == 1)); then
		"$program" --help | awk '/^  [a-z]/ { print $1 }'
		echo --help --version
	elif [[ $word == -* ]]; then
		"$program" "${COMP_WORDS[1]}" --help | grep -oE -- '--[a-z-]+' | sort -u
	elif [[ $previous == @(-c|--crash) ]]; then
		awk -F '[ :]' '/^Crash / { print $2 }' /proc/dwunwind/crashes
	elif [[ $previous == @(-k|--kernel) ]]; then
		ls /lib/modules
	elif [[ ${COMP_WORDS[1]} == @(bt|gdb) && $previous != @(-d|--debug-path) ]]; then
		(cd /proc && echo [0-9]*)
	fi
}

_dwunwind() {
	mapfile -t COMPREPLY < <(compgen -W "$(_dwunwind_words "$@" 2>/dev/null)" -- "$2")
}

complete -o default -F _dwunwind dwunwind
