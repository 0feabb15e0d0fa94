# SPDX-License-Identifier: GPL-2.0-only
"""A kernel in QEMU, under software emulation and without a network, that runs shell scripts."""

import io
import json
import os
import re
import select
import shlex
import socket
import subprocess
import tarfile
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, Sequence, Union

from . import build, images
from .kernels import X86_64, Kernel

TIMEOUT = float(os.environ.get("GUEST_TIMEOUT", 180))
BOOT_TIMEOUT = 300
STARTS_INIT = "as init process"
MAILBOX_BYTES = 1 << 30
# Files travel in the mailbox behind the script that unpacks them.
FILE_OFFSET = 1 << 20
STALE_BREAKPOINT = b"int3: 0000 [#1]"
DONE = re.compile(rb"^.*@done (\d+) (\d+)\r?\n", re.M)
# An urgent message takes the console before or in the middle of a line, which is printed again.
REPLAYED = re.compile(r"^(?:(.*)\n)?\*\* replaying previous printk message \*\*\n(?(1)(?=\1))",
                      re.M)

COMMAND_LINE = ("console_msg_format=syslog ignore_loglevel printk.devkmsg=on log_buf_len=4M "
                "panic=-1 sysrq_always_enabled kasan_multi_shot kunit.enable=1 "
                "sysctl.kernel.panic_on_oops=0 cryptomgr.notests")


class GuestDied(Exception):
    def __init__(self, what: str, log: str):
        super().__init__(f"{what}; the end of its log:\n{log[-12000:]}")
        self.log = log


class GuestHung(GuestDied):
    pass


class EmulatorFault(Exception):
    """
    With several CPUs, QEMU 7.2 can go on running a breakpoint that an x86 kernel
    put into its code only while patching it. A kernel has also hung while booting,
    before any module was loaded. pytest runs such a test again.
    """


@dataclass(frozen=True)
class Machine:
    """@disks appear read-only, from /dev/vdc on."""

    kernel: Kernel
    append: str = ""
    cpus: int = 2
    megabytes: int = 512
    disks: tuple[Path, ...] = ()
    qemu_options: tuple[str, ...] = ()

    def initrd(self) -> Path:
        return images.initramfs(self.kernel)

    def command(self, folder: Path) -> list[str]:
        if self.kernel.arch == X86_64:
            command = ["qemu-system-x86_64", "-M", "q35", "-cpu", "max,la57=off"]
            console = "ttyS0"
        else:
            command = ["qemu-system-aarch64", "-M", "virt,gic-version=3",
                       "-cpu", "max,pauth-impdef=on,sve=off,sme=off"]
            console = "ttyAMA0"
        command += ["-accel", "tcg,tb-size=256", "-nic", "none", "-nodefaults", "-display", "none",
                    "-no-reboot", "-smp", str(self.cpus), "-m", str(self.megabytes),
                    "-serial", "stdio", "-qmp", f"unix:{folder}/qmp,server=on,wait=off",
                    "-kernel", str(self.kernel.image),
                    "-initrd", str(self.initrd()),
                    "-append", f"console={console} {COMMAND_LINE} {self.kernel.append} "
                               f"{self.append}",
                    "-drive", f"file={folder}/mailbox,format=raw,if=virtio,cache=unsafe"]
        for disk in (images.kernel_disk(self.kernel), *self.disks):
            command += ["-drive", f"file={disk},format=raw,if=virtio,readonly=on"]
        return command + list(self.qemu_options)


@dataclass(frozen=True)
class Result:
    """What a script printed, and what the kernel logged meanwhile."""

    status: int
    output: str
    log: str


class Guest:
    """Boots @machine, or resumes it from a @snapshot that save() made."""

    def __init__(self, machine: Machine, snapshot: Optional[Path] = None):
        machine.kernel.fetch()
        self.machine = machine
        self.kernel = machine.kernel
        self._folder = tempfile.TemporaryDirectory(prefix="dwunwind-guest-")
        self.folder = Path(self._folder.name)
        self._mailbox = os.open(self.folder / "mailbox", os.O_RDWR | os.O_CREAT)
        os.ftruncate(self._mailbox, MAILBOX_BYTES)
        self._unread = b""
        command = machine.command(self.folder)
        if snapshot:
            command += ["-incoming", f"exec:cat {shlex.quote(str(snapshot))}"]
        self._qemu = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                      stderr=subprocess.STDOUT, bufsize=0)
        try:
            if snapshot:
                self._wait_for_state("query-status", "running")
            self.boot_log = "" if snapshot else self._boot()
        except BaseException:
            self.close()
            raise

    def _boot(self) -> str:
        try:
            return self.wait(BOOT_TIMEOUT).log
        except GuestHung as hung:
            if STARTS_INIT in hung.log:
                raise
            raise EmulatorFault(str(hung)) from None

    def __enter__(self) -> "Guest":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._qemu.kill()
        self._qemu.communicate()
        os.close(self._mailbox)
        self._folder.cleanup()

    def qmp(self, command: str, **arguments: object) -> object:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(120)
            connection.connect(str(self.folder / "qmp"))
            with connection.makefile("rw") as stream:
                for request in ({"execute": "qmp_capabilities"},
                                {"execute": command, "arguments": arguments}):
                    print(json.dumps(request), file=stream, flush=True)
                    reply = next(reply for reply in map(json.loads, stream)
                                 if "return" in reply or "error" in reply)
        if "error" in reply:
            raise RuntimeError(f"QEMU refused {command}: {reply['error']}")
        return reply["return"]

    def _wait_for_state(self, query: str, wanted: str) -> None:
        deadline = time.monotonic() + 120
        while self._qemu.poll() is None and time.monotonic() < deadline:
            try:
                state = self.qmp(query)
                if isinstance(state, dict) and state.get("status") == wanted:
                    return
            except (FileNotFoundError, ConnectionError):
                pass  # QEMU has not opened its socket yet
            time.sleep(0.02)
        self._qemu.kill()
        raise GuestDied(f"QEMU never was {wanted}", _text(self._qemu.communicate()[0]))

    def save(self, snapshot: Path) -> None:
        """Write the machine's state, which stops it."""
        self.qmp("migrate-set-parameters", **{"max-bandwidth": 1 << 40})
        self.qmp("migrate", uri=f"exec:cat >{shlex.quote(str(snapshot))}")
        self._wait_for_state("query-migrate", "completed")

    def read_until(self, pattern: "re.Pattern[bytes]", timeout: float) -> "re.Match[bytes]":
        """Return a match whose string is the log so far; what follows it is kept for later."""
        assert self._qemu.stdout
        deadline = time.monotonic() + timeout
        log, searched = self._unread, 0
        while not (match := pattern.search(log, searched)):
            searched = log.rfind(b"\n") + 1
            if not select.select([self._qemu.stdout], [], [],
                                 max(deadline - time.monotonic(), 0))[0] \
                    or time.monotonic() > deadline:
                raise GuestHung(f"{self.kernel.name} did not finish in {timeout} s", _text(log))
            more = self._qemu.stdout.read(1 << 16)
            if not more:
                raise GuestDied(f"{self.kernel.name} died", _text(log))
            log += more
            if STALE_BREAKPOINT in log[searched:]:
                raise EmulatorFault(_text(log[-2000:]))
        self._unread = log[match.end():]
        return match

    def start(self, script: str) -> None:
        """Start @script under "sh -e"; wait() gives its result."""
        assert self._qemu.stdin
        size = os.pwrite(self._mailbox, script.encode(), 0)
        self._qemu.stdin.write(b"%d\n" % size)

    def wait(self, timeout: float = TIMEOUT) -> Result:
        done = self.read_until(DONE, timeout)
        return Result(int(done[1]), _text(os.pread(self._mailbox, int(done[2]), 0)),
                      _text(done.string[:done.start()]))

    def run(self, script: str, check: bool = True, timeout: float = TIMEOUT) -> Result:
        self.start(script)
        result = self.wait(timeout)
        if check and result.status:
            raise AssertionError(f"exit status {result.status} of:\n{script}\n"
                                 f"{result.output}\n{result.log[-8000:]}")
        return result

    def run_to_death(self, script: str, timeout: float = TIMEOUT) -> str:
        """Run a script that must take the kernel down, and return the log."""
        try:
            result = self.run(script, check=False, timeout=timeout)
        except GuestHung:
            raise
        except GuestDied as death:
            return death.log
        raise AssertionError(f"the guest survived:\n{script}\n{result.output}\n{result.log}")

    def put(self, source: Union[Path, bytes], path: str) -> None:
        """Copy a file into the guest, as an executable."""
        data = source if isinstance(source, bytes) else source.read_bytes()
        size = os.pwrite(self._mailbox, data, FILE_OFFSET)
        self.run(f"""f={shlex.quote(path)}; mkdir -p "${{f%/*}}/"
                     dd if=/dev/vda of="$f" bs={FILE_OFFSET} skip=1 count={size // FILE_OFFSET + 1}
                     truncate -s {size} "$f"; chmod +x "$f" """)

    def put_all(self, files: Sequence[Path]) -> None:
        """Copy @files into /tmp."""
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w", dereference=True) as tar:
            for file in files:
                tar.add(file, file.name)
        os.pwrite(self._mailbox, archive.getvalue(), FILE_OFFSET)
        if files:
            self.run(f"dd if=/dev/vda bs={FILE_OFFSET} skip=1 "
                     f"count={archive.tell() // FILE_OFFSET + 1} | tar -xom -C /tmp")

    def put_program(self, name: str) -> None:
        """Build guest/@name.c, as /tmp/@name."""
        self.put(build.guest_program(self.kernel.arch, name), f"/tmp/{name}")

    def get(self, path: str) -> bytes:
        self.start(f"cat {shlex.quote(path)}")
        done = self.read_until(DONE, TIMEOUT)
        assert done[1] == b"0", f"cannot read {path}"
        return os.pread(self._mailbox, int(done[2]), 0)


def _text(data: bytes) -> str:
    return REPLAYED.sub("", data.decode(errors="replace").replace("\r\n", "\n"))
