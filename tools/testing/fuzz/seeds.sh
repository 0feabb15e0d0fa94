#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# seeds.sh FOLDER COMMAND: compiles our samples into FOLDER/NAME/, the first inputs of fuzzer NAME.
set -euo pipefail

testing=$(realpath "$(dirname "$0")/..")
samples=$testing/oracle/samples
mkdir -p "$1"/{dwarf,elf,expression,program,shortcut,source,table,text,walk,scratch}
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
	$arch-linux-gnu-gcc -c -o scratch/unusual.o "$testing/user/unusual.S"
	ld.lld-19 -N --eh-frame-hdr --unresolved-symbols=ignore-all -e 0 -o "program/unusual-$arch" \
		scratch/unusual.o
	llvm-objcopy-19 --compress-debug-sections "elf/debug-$arch.o" "elf/zlib-$arch.o"
done

# described NAME COMPILER LINK SOURCE...: a file with debug info, and its pack.
described() {
	(cd scratch && $2 -c -O2 -g -fno-pic -Dnoinline='__attribute__((noinline))' \
		-D__weak='__attribute__((weak))' -fdebug-prefix-map="$testing"=. "${@:4}" &&
		ld.lld-19 "$3" --build-id --unresolved-symbols=ignore-all -e 0 -o "../dwarf/$1" ./*.o &&
		rm ./*.o)
	"$command" prepare --output source "dwarf/$1" >/dev/null
}

command=$2
rm scratch/*.o
cp "$testing/probe/samples/version-1.pack" source/
described gcc gcc -N "$testing"/probe/samples/calle[er].c
described gcc-tails gcc -r "$testing"/probe/samples/{misleading,strong}.c
described gcc-arguments aarch64-linux-gnu-gcc -r "$testing"/probe/samples/arguments.c
described clang "clang-19 -mretpoline-external-thunk" -N "$testing"/probe/samples/{misleading,arguments}.c

for thread in 1 2; do
	cat <<-END
	Thread $thread of process 1 "a", state S (sleeping)
	Call Trace:
	 <TASK>
	 f+0x1/0x2 [m]
	     at a.c:1 g(x=$thread, y=0x10) [inline]
	RIP: 0010:h+0x1/0x2
	dwunwind: complete, 2 frames (2 cfi)
	User trace:
	 ? 0x1 [a]
	     at 0x1 in /a
	 <signal handler called>
	dwunwind: stopped after 1 frames: why

	END
done >text/threads
# The same frame on either side is no reason to group.
printf 'Thread 1 of process 1 "a", state S (s)\n%s\n f\n     at a:1 g(x)\n\n' Call User >text/sides
{
	echo 'Crash 1: WARN at 1.5 on CPU 0, thread 1 "a"' && echo && echo 'anchor f 10'
	printf 'frame pc=%s cfa=%s interrupted=%s 3=1 7=1000\n' 10 1008 1 10 1010 0 20 0 1
	printf 'stack 1000 00112233445566778899\n\0'
	printf '$%s#00' qSupported '?' g m1000,8 c
} >text/crash

printf '\167\010\006' >expression/saved-at-sp

# Any bytes are a walk. These give every field a small value.
for byte in '\001' '\021' '\040'; do
	head -c 400 /dev/zero | tr '\0' "$byte" | tee "shortcut/${byte#\\}" >"walk/${byte#\\}"
done
rm -r scratch
