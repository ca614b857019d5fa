"""Which copies a unit's kernels need, by what the back end made of them and by what the host asks for."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.instructions import Instruction, parameters_of
from hipify_build._compile.ir.module import Function, Module

# The bits for each copy. A narrow one serves blocks of at most so many threads, and so may have more registers.
NARROW, FAR = {256: 1, 512: 2}, 4
_REGISTERS_AT_512 = 256  # with fewer threads, CDNA has as many again
_LEAST_SHARED = 64 * 1024  # of any GPU
_BOUND = deferred(r'"amdgpu-flat-work-group-size"="\d+,(\d+)"')
# The fields of a kernel in a code object's note, in MessagePack; the keys are sorted.
_NUMBER = rb"([\0-\x7f]|\xcc.|\xcd..|\xce....)"
_NOTE = deferred(
    rb"(?s)\.group_segment_fixed_size%b.*?\.private_segment_fixed_size%b.*?"
    rb"\xa7\.symbol(?:[\xa0-\xbf]|\xd9.|\xda..)(.*?)\.kd.*?\.vgpr_count%b\xb1\.vgpr_spill_count%b" % ((_NUMBER,) * 4)
)
_OPT_IN = 'asm sideeffect "/* hipify opt-in */"'  # in cudaFuncSetAttribute


class Usage(NamedTuple):
    """Of one kernel on one GPU."""

    name: str
    parameters: int
    most_threads: int
    shared_bytes: int
    registers: int
    spilled: int  # none unless it has scratch memory, since CDNA first spills to its second set of registers
    can_go_far: bool

    @property
    def roomier(self) -> int:
        """The narrow copies that would spill less."""
        is_hungry = self.registers + self.spilled > _REGISTERS_AT_512
        kinds = NARROW[512] * (self.most_threads > 512) | NARROW[256] * (self.most_threads > 256 and is_hungry)
        return kinds if self.spilled else 0


class Copies(NamedTuple):
    kinds: int
    parameters: int


def usages(module: Module, code_object: bytes, can_go_far: set[str]) -> Iterator[Usage]:
    for found in _NOTE.finditer(code_object):
        if kernel := module.functions.get(found[3].decode("latin-1")):
            numbers = (int.from_bytes(each[1:] or each, "big") for each in found.group(1, 2, 4, 5))
            shared, scratch, registers, spilled = numbers
            size = len(parameters_of(kernel)), most_threads(module, kernel)
            yield Usage(kernel.name, *size, shared, registers, spilled if scratch else 0, kernel.name in can_go_far)


def name_of(kernel: str, kind: int) -> str:
    return f"{kernel}.hipify.{kind}"


def worth_using(copies: Mapping[str, Copies], found: Sequence[Usage]) -> dict[str, Copies]:
    """The narrowest copy is the slower, unless the next one spills."""
    spills = {usage.name: False for usage in found} | {usage.name: True for usage in found if usage.spilled}
    unneeded = {name for name in copies if not spills.get(name_of(name, NARROW[512]), True)}
    return {
        name: each._replace(kinds=each.kinds & ~(NARROW[256] * (name in unneeded))) for name, each in copies.items()
    }


def most_threads(module: Module, kernel: Function) -> int:
    found = _BOUND.search(module.attributes(kernel))
    return int(found[1]) if found else 1024


def needed(found: Sequence[Usage], host: Module) -> dict[str, Copies]:
    """Every GPU's code gets the same ones, so that the host need not ask which it is on."""
    asked, copies, stuck = _asked_for(host, {usage.name for usage in found}), dict[str, Copies](), set[str]()
    for usage in found:
        kinds = copies.get(usage.name, Copies(0, 0)).kinds | usage.roomier
        if max(asked.get(usage.name, 0), asked.get("", 0)) + usage.shared_bytes > _LEAST_SHARED:
            kinds |= FAR
        stuck |= set() if usage.can_go_far else {usage.name}
        copies[usage.name] = Copies(kinds, usage.parameters)
    copies |= {name: copies[name]._replace(kinds=copies[name].kinds & ~FAR) for name in stuck}
    return {name: each for name, each in copies.items() if each.kinds}


def _asked_for(host: Module, kernels: set[str]) -> dict[str, int]:
    """The most dynamic shared memory that each kernel opts in to. Where the kernel is not known, its name is empty."""
    asked: dict[str, int] = {}
    bodies = (each.body for each in host.functions.values() if _OPT_IN in each.body)
    for line in (line for body in bodies for line in body.split("\n") if _OPT_IN in line):
        kernel, size = (each.rpartition(" ")[2] for each in Instruction(line).arguments)
        name = kernel[1:] if kernel.startswith("@") and kernel[1:] in kernels else ""
        asked[name] = max(asked.get(name, 0), int(size) if size.isdigit() else 2 * _LEAST_SHARED)
    return asked
