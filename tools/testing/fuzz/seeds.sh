#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# seeds.sh FOLDER: compiles the oracle's samples into FOLDER/NAME/, the first inputs of fuzzer NAME.
set -euo pipefail

samples=$(realpath "$(dirname "$0")/../oracle/samples")
mkdir -p "$1"/{elf,program,source,table,walk,scratch}
cd "$1"

# Print the 16 bytes of table_fuzz.c's header, for a .debug_frame of $1 bytes.
table_header() {
	printf '%b' "$(printf '\\x%02x\\x%02x' $(($1 % 256)) $(($1 / 256)))"
	head -c 14 /dev/zero
}

# seed NAME ARCH SOURCE SECTION [FLAG...]
seed() {
	local name=$1-$2 cfi=scratch/section size=0

	clang-19 --target="$2-linux-gnu" -O2 -fPIC -c -o "elf/$name.o" "$samples/$3" "${@:5}"
	ld.lld-19 -N --build-id --unresolved-symbols=ignore-all -e 0 -Ttext=0x1000 \
		--section-start=.eh_frame=0x8000 -o scratch/linked "elf/$name.o"
	llvm-objcopy-19 --dump-section "$4=$cfi" scratch/linked
	[[ $4 == .eh_frame ]] || size=$(stat -c %s $cfi)
	{ table_header "$size" && cat $cfi; } >"table/$name"
}

for arch in x86_64 aarch64; do
	debug_frame=(-gline-tables-only -fno-asynchronous-unwind-tables -fno-unwind-tables)
	seed eh $arch frames.c .eh_frame
	seed debug $arch frames.c .debug_frame "${debug_frame[@]}"
	seed dwarf64 $arch frames.c .debug_frame "${debug_frame[@]}" -gdwarf64
	seed personality $arch personality.cc .eh_frame
	seed nested $arch nested.S .eh_frame
	ld.lld-19 -N --build-id -e 0 -o "elf/linked-$arch" "elf/nested-$arch.o"
	ld.lld-19 -N --eh-frame-hdr --unresolved-symbols=ignore-all -e 0 -o "program/$arch" \
		"elf/nested-$arch.o" "elf/eh-$arch.o"
	llvm-objcopy-19 --strip-sections "program/$arch" "program/bare-$arch"
	llvm-objcopy-19 --compress-debug-sections "elf/debug-$arch.o" "elf/zlib-$arch.o"
done

cp "$samples/../../probe/samples/version-1.pack" source/

# Any bytes are a walk. These give every field a small value.
for byte in '\001' '\021' '\040'; do
	head -c 400 /dev/zero | tr '\0' "$byte" >"walk/${byte#\\}"
done
rm -r scratch
