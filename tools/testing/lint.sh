#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Runs every linter over the given files, or over all tracked ones, and fails if any complains.
set -euo pipefail
cd "$(dirname "$0")/../.."

python=/usr/bin/python3
linux=$(cd tools/testing && $python -c 'from harness import kernels; print(kernels.source_tree())')
chosen=("$@")
failed=()

# Print the chosen files whose names match $1, and not $2.
files() {
	git ls-files -- "${chosen[@]}" | grep -E "$1" | grep -vE "${2:-^$}" || true
}

# Check the files named on standard input, ignoring the types of complaint in $1.
# CAMELCASE is always ignored, since ELF and elfutils name their types so.
checkpatch() {
	xargs -r -P "$(nproc)" -n 8 "$linux/scripts/checkpatch.pl" --no-tree --strict --file \
		--quiet --terse --no-summary --show-types --ignore="CAMELCASE${1:+,$1}" \
		--typedefsfile=tools/testing/typedefs.txt
}

lint_checkpatch() {
	local compat='/compat\.h$' host='^tools/include/host\.h$' status=0
	local loops='^tools/dwunwind/util\.h$'
	local helpers='^tools/testing/(modules|user)/.*\.[chS]$'

	files '\.[chS]$' "^kunit/|$compat|$host|$helpers|$loops" | checkpatch || status=1
	# A loop macro has to name its cursor more than once.
	files "$loops" | checkpatch MACRO_ARG_REUSE || status=1
	files "$compat" | checkpatch LINUX_VERSION_CODE,CONSTANT_COMPARISON,MACRO_ARG_REUSE || status=1
	# Helpers crash on purpose, and need attributes that the kernel's macros may drop.
	files "$helpers" "$compat" |
		checkpatch AVOID_BUG,PREFER_DEFINED_ATTRIBUTE_MACRO,COMPLEX_MACRO || status=1
	# The suites name lists of bytes, which cannot stand in parentheses.
	files '^kunit/.*\.[ch]$' | checkpatch COMPLEX_MACRO || status=1
	# This header defines the kernel's macros, some of whose arguments mean nothing on a host.
	files "$host" |
		checkpatch PREFER_DEFINED_ATTRIBUTE_MACRO,MACRO_ARG_UNUSED,MACRO_ARG_REUSE || status=1
	return $status
}

lint_kernel_doc() {
	files '\.[ch]$' | xargs -r $python -B "$linux/tools/docs/kernel-doc" -none -Werror
}

lint_shellcheck() {
	files '\.sh$|^\.ci/run$|/guest/init$' | xargs -r shellcheck
}

lint_flake8() {
	files '\.py$' | xargs -r $python -m flake8 --max-line-length=100
}

lint_mypy() {
	$python -m mypy --strict --no-error-summary --cache-dir=build/mypy tools/testing/harness
}

for linter in checkpatch kernel_doc shellcheck flake8 mypy; do
	echo "# $linter"
	"lint_$linter" || failed+=("$linter")
done
if ((${#failed[@]})); then
	echo "lint: complaints from ${failed[*]}" >&2
	exit 1
fi
