#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# stress.sh SECONDS: everything at once. Prints how often each kind of work succeeded.

keep() {
	name=$1 count=0
	shift
	while [ ! -e /tmp/stop ]; do
		if "$@" >/dev/null 2>&1; then count=$((count + 1)); else sleep 0.1; fi
	done
	echo "$name=$count"
}

modules() { insmod /tmp/demo.ko && rmmod demo; }
rescan() { echo rescan >/proc/dwunwind/control && sleep 1; }
readers() { (cd /proc/dwunwind && cat tasks blocked crashes objects status); }
warnings() { echo all_cpus warn >/dev/victim && sleep 1; }

# The prover keeps a timer on each CPU, so it takes turns with hotplug and with our removal.
turns() {
	take=$(grep -m1 ' dwu_trace_take	' /proc/kallsyms | cut -d' ' -f1)
	insmod /tmp/prover.ko "trace_take=0x$take" samples=100 "$nmi" && rmmod prover &&
		echo 0 >/sys/devices/system/cpu/cpu2/online &&
		echo 1 >/sys/devices/system/cpu/cpu2/online || return
	# With its files open.
	{ rmmod dwunwind && insmod /tmp/dwunwind.ko && cat <&3; } 3</proc/dwunwind/tasks
	test -e /proc/dwunwind
}

nmi=nmi=0
[ "$(uname -m)" != x86_64 ] || nmi=nmi=1
rm -f /tmp/stop
for work in modules rescan readers warnings turns; do
	keep $work $work &
done
keep forks /tmp/load 1 &
sleep "$1"
touch /tmp/stop
wait
