"""`hipify-nvcc --nvrtc FOLDER`: compile what a running program has given to NVRTC. hipify/rtc/tool.h is the other end.

FOLDER/request is a list of `key=value` fields, each ended by a zero byte. FOLDER/reply gets the lowered names and then
the code object, ended likewise; it is empty if the source does not compile. What is printed becomes the log.
"""

import os
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from hipify_build._base import cache
from hipify_build._base.errors import HipifyError
from hipify_build._base.text import encode, read_bytes
from hipify_build._compile.ir.module import NAME
from hipify_build._compile.nvcc import parser, request
from hipify_build._compile.workspace import StepError, Workspace
from hipify_build._frontends.nvcc import shown_findings
from hipify_build._frontends.nvcc.compiling import CODE_OBJECT
from hipify_build._frontends.nvcc.job import Job
from hipify_build._frontends.nvcc.source_unit import Unit
from hipify_build._frontends.nvcc.stand_in_toolkit import StandIn

_VERSION = "1"
_GPU_FLAG = "--offload-arch="
_CLASH = re.compile(
    rb"error: (?:redefinition of|reference to) '(\w+)'"
    rb"|error: type(?:def| alias) redefinition with different types.*\n(?P<line>.*)\n(?P<pad>.*?)\^"
)


def answer(folder: str, stand_in: StandIn, workspace: Workspace) -> None:
    fields: dict[str, list[str]] = defaultdict(list)
    for field in os.fsdecode(read_bytes(f"{folder}/request", "NVRTC's request")).split("\0"):
        key, _, value = field.partition("=")
        fields[key].append(value)
    if fields["version"] != [_VERSION]:
        raise HipifyError("this program was built with a later hipify-build; install that one")
    reply = b""
    with suppress(StepError):
        reply = _Compilation(fields, stand_in, workspace).reply()
    cache.replace_file(f"{folder}/reply", reply, 0o600)


class _Compilation:
    def __init__(self, fields: dict[str, list[str]], stand_in: StandIn, workspace: Workspace) -> None:
        self._fields, self._workspace, self._root = fields, workspace, Path(workspace.path("nvrtc"))
        climbs = max((name.split("/").count("..") for name in fields["header-name"]), default=0)
        self._folder = self._root.joinpath("source", *["within"] * climbs)
        self._source = self._folder / (os.path.basename(fields["name"][0]) + ".source")
        self._write_sources(stand_in)
        flags = [flag for flag in fields["flag"] if not flag.startswith(_GPU_FLAG)]
        asked = request.from_line(parser.parse(["-cubin"]))
        # The program's own copies of standard headers are for NVRTC, which has none; the real ones serve better.
        asked = asked._replace(device_flags=[*asked.device_flags, *flags, "-idirafter", str(self._folder)])
        self._job = Job(asked, stand_in, workspace)
        named = [flag.removeprefix(_GPU_FLAG) for flag in fields["flag"] if flag.startswith(_GPU_FLAG)]
        if gpus := named or [gpu.partition(":")[0] for gpu in fields["gpu"]]:
            self._job.targets = gpus

    def reply(self) -> bytes:
        """Source for NVRTC often defines `uint64_t` or `std::enable_if` for itself. Its own are then renamed."""
        own_names: set[bytes] = set()
        while True:
            try:
                return self._compile(own_names)
            except StepError:
                if (clashing := _clashing_names(self._workspace.messages)) <= own_names:
                    raise
                own_names |= clashing
            finally:
                self._workspace.messages = self._as_the_program_knows_them(self._workspace.messages)

    def _write_sources(self, stand_in: StandIn) -> None:
        self._folder.mkdir(parents=True)
        for name, text in zip(self._fields["header-name"], self._fields["header"], strict=True):
            if not os.path.isabs(name) and not os.path.exists(f"{stand_in.folder}/include/{name}"):
                (path := self._folder / name).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(os.fsencode(text))
        self._source.write_bytes(os.fsencode(self._fields["source"][0]))

    def _compile(self, own_names: set[bytes]) -> bytes:
        fields, workspace = self._fields, self._workspace
        major, minor = divmod(int(fields["arch"][0]) // 10, 10)
        renames = "".join(f'{name} = "hipify_own_{name}"\n' for name in sorted(map(bytes.decode, own_names)))
        (self._root / "hipify-build.toml").write_text(f'compute-capability = "{major}.{minor}"\n[rename]\n{renames}')
        lines = ["#include <cuda_runtime.h>", "#define __CUDACC_RTC__ 1"]
        lines += [*fields["before"], f'#include "{self._source.name}"', *fields["after"]]
        for index, expression in enumerate(fields["expression"]):
            lines.append(f"__device__ __attribute__((used)) void* hipify_named_{index} = (void*)({expression});")
        (main := self._folder / "hipify_program.cu").write_bytes(os.fsencode("\n".join([*lines, ""])))
        unit, output = Unit(self._job, str(main), "cu"), workspace.path("code")
        workspace.messages = b""
        bare = ["--no-gpu-bundle-output"] * (len(self._job.targets) == 1)  # as from hipRTC, for cuLinkAddData
        try:
            unit.build([*CODE_OBJECT, *bare, "-o", output])
        finally:
            self._job.printed.clear()  # the log holds only the last attempt
            said = "".join(f"{line}\n" for line in shown_findings.lines(self._job, unit, os.path.exists(output)))
            workspace.messages = encode(said) + workspace.messages
        names = (self._lowered(index, expression) for index, expression in enumerate(fields["expression"]))
        # PTX ends with a zero, which a program may leave off.
        return b"".join(part + b"\0" for part in (*names, read_bytes(output, output)))

    def _lowered(self, index: int, expression: str) -> bytes:
        if not (found := re.search(rf"(?m)^@hipify_named_{index} = .*?@({NAME})", self._workspace.last_device_ir)):
            self._workspace.messages += encode(f"error: {expression} is not a kernel or the address of a variable\n")
            raise StepError(1)
        return found[1].strip('"').encode("latin-1")

    def _as_the_program_knows_them(self, messages: bytes) -> bytes:
        named = messages.replace(os.fsencode(self._source), os.fsencode(self._fields["name"][0]))
        return named.replace(os.fsencode(f"{self._folder}/"), b"")


def _clashing_names(messages: bytes) -> set[bytes]:
    """For a typedef, clang only points at the name."""
    names = (found[1] or re.split(rb"\W", found["line"][len(found["pad"]) :])[0] for found in _CLASH.finditer(messages))
    return {*filter(None, names)}
