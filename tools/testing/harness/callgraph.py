# SPDX-License-Identifier: GPL-2.0-only
"""Who calls whom in a module, and how much stack each takes: from objdump and readelf."""

import collections
import re
from dataclasses import dataclass, field
from pathlib import Path

from .host import run
from .kernels import Arch

INSTRUCTION = re.compile(r"^ +(\w+):\t(\S+)[ \t]*(.*)(?:\n\t+ *\w+: (\S+)\t(\S+))?", re.M)
BRANCH = re.compile(r"call|j\w+|bl|b|b\.\w+|cbn?z|tbn?z")
INDIRECT = re.compile(r"blr|__x86_indirect_thunk_\w+|call\s+\*")


@dataclass
class Function:
    section: str
    start: int
    end: int
    name: str
    frame_bytes: int = 0
    calls_indirectly: bool = False
    callees: set["Function"] = field(default_factory=set)
    takes_address_of: set["Function"] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)

    def __hash__(self) -> int:
        return hash((self.section, self.start))

    def __eq__(self, other: object) -> bool:
        return self is other


def _symbol(target: str) -> str:
    return re.split(r"[-+]0x", target)[0]


class CallGraph:
    def __init__(self, arch: Arch, module: Path):
        self._objdump = f"{arch.triple}-objdump"
        self._module = module
        self._in_section: dict[str, list[Function]] = collections.defaultdict(list)
        self.by_name: dict[str, Function] = {}
        for start, section, size, name in re.findall(r"^(\w+) .{6}F (\S+)\t(\w+) (?:\S+ )?(\S+)$",
                                                     run(self._objdump, "-t", module), re.M):
            function = Function(section, int(start, 16), int(start, 16) + int(size, 16), name)
            if not name.startswith("__pfx_"):
                self._in_section[section].append(function)
                self.by_name[name] = function
        self._read_code()
        self._read_frames()

    def _at(self, section: str, address: int) -> list[Function]:
        return [function for function in self._in_section[section]
                if function.start <= address < function.end][:1]

    def _resolve(self, kind: str, target: str) -> list[Function]:
        name = _symbol(target)
        if name in self.by_name:
            return [self.by_name[name]]
        # x86 counts a relative address from the end of its field.
        field_size = 4 if kind.endswith(("PC32", "PLT32")) else 0
        return self._at(name, int(target[len(name):] or "0", 16) + field_size)

    def _read_code(self) -> None:
        parts = re.split(r"Disassembly of section (\S+):",
                         run(self._objdump, "-dr", "--no-show-raw-insn", self._module))
        for section, code in zip(parts[1::2], parts[2::2]):
            for address, operation, operands, kind, target in INSTRUCTION.findall(code):
                for function in self._at(section, int(address, 16)):
                    self._read_instruction(function, operation, operands, kind, target)

    def _read_instruction(self, function: Function, operation: str, operands: str, kind: str,
                          target: str) -> None:
        if operation == "cs":
            operation, _, operands = operands.partition(" ")
        if INDIRECT.search(f"{operation} {target or operands}"):
            function.calls_indirectly = True
        elif not BRANCH.fullmatch(operation):
            if target and "PG_HI21" not in kind:
                function.takes_address_of.update(self._resolve(kind, target))
        elif target and not self._resolve(kind, target):
            function.imports.add(_symbol(target))
        elif target:
            function.callees.update(self._resolve(kind, target))
        elif address := re.search(r"(\w+) <", operands):
            for callee in self._at(function.section, int(address[1], 16)):
                if callee is not function or operation in ("call", "bl"):
                    function.callees.add(callee)

    def _read_frames(self) -> None:
        """A frame is as large as its CFA ever is above the stack pointer."""
        listing = run(self._objdump, "-r", "-j", ".debug_frame", self._module)
        relocations = dict(re.findall(r"^0*(\w+) R_\w+64 +(\S+)$", listing, re.M))
        for entry in run("readelf", "--debug-dump=frames-interp", self._module).split("\n\n"):
            if header := re.match(r"(\w+) \w+ \w+ FDE .*pc=(\w+)\.\.", entry.lstrip()):
                target = relocations[f"{int(header[1], 16) + 8:x}"]
                offsets = map(int, re.findall(r"^\w+ r?sp\+(\d+)", entry, re.M))
                for function in self._resolve("", target):
                    function.frame_bytes = max(offsets, default=8)

    def reach(self, roots: list[str]) -> dict[Function, set[Function]]:
        """What @roots can reach, with callees. A pointer may be to any whose address is taken."""
        reached: set[Function] = set()
        waiting = [self.by_name[root] for root in roots]
        while waiting:
            function = waiting.pop()
            if function not in reached:
                reached.add(function)
                waiting += function.callees | function.takes_address_of
        pointed_at = {target for function in reached for target in function.takes_address_of}
        return {function: function.callees | (pointed_at if function.calls_indirectly else set())
                for function in reached}


def deepest_chain(graph: dict[Function, set[Function]], root: Function) -> list[Function]:
    """The chain of calls from @root that takes the most stack. Raises on recursion."""
    known: dict[Function, list[Function]] = {}

    def deepest(function: Function, above: tuple[Function, ...]) -> list[Function]:
        if function in above:
            raise RecursionError(" > ".join(caller.name for caller in (*above, function)))
        if function not in known:
            # A cold part jumps back into its function, whose frame it shares.
            chains = [deepest(callee, (*above, function)) for callee in graph[function]
                      if f"{callee.name}.cold" != function.name]
            known[function] = [function] + max(chains, key=stack_bytes, default=[])
        return known[function]

    return deepest(root, ())


def stack_bytes(chain: list[Function]) -> int:
    return sum(function.frame_bytes for function in chain if not function.name.endswith(".cold"))
