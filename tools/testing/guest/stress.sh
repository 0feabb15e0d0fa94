#!/bin/busybox sh
# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=dash
#
# stress.sh SECONDS: everything at once. Prints how often each kind of work
# succeeded, which is at least once, and the frames that followed act_warn().

keep() {
	count=0
	while [ ! -e /tmp/stop ] || [ $count = 0 ]; do
		if "$1" >/dev/null 2>&1; then count=$((count + 1)); else sleep 0.1; fi
	done
	echo "$1=$count"
}

modules() { insmod /tmp/demo.ko && rmmod demo; }
rescans() { echo rescan >/proc/dwunwind/control && sleep 1; }
forks() { /tmp/load 1; }
warnings() { echo all_cpus warn >/dev/victim && sleep 1; }
backtraces() { echo l >/proc/sysrq-trigger && sleep 2; }

readers() {
	(cd /proc/dwunwind && cat tasks blocked crashes objects status >/tmp/read) || return
	grep -v '^     ' /tmp/read | sed -n '/^ act_warn+/{n;s/+.*//p}' >>/tmp/callers
	echo >>/tmp/reads
}

# The prover keeps a timer on each CPU, so it takes turns with hotplug and with our removal.
# Loading takes long here, so the readers get a few rounds first.
turns() {
	take=$(grep -m1 ' dwu_trace_take	' /proc/kallsyms | cut -d' ' -f1)
	: >/tmp/reads
	while :; do
		insmod /tmp/prover.ko "trace_take=0x$take" samples=100 "$nmi" && rmmod prover &&
			echo 0 >/sys/devices/system/cpu/cpu1/online &&
			echo 1 >/sys/devices/system/cpu/cpu1/online || return
		if [ "$(wc -l </tmp/reads)" -ge 8 ] || [ -e /tmp/stop ]; then break; fi
	done
	{
		until rmmod dwunwind; do sleep 0.1; done
		insmod /tmp/dwunwind.ko && ! cat <&3
	} 3</proc/dwunwind/tasks
}

nmi=nmi=0
[ "$(uname -m)" != x86_64 ] || nmi=nmi=1
for work in modules rescans forks warnings backtraces readers turns; do
	keep $work &
done
sleep "$1"
touch /tmp/stop
wait
warnings
readers
echo "callers: $(sort -u /tmp/callers)"
