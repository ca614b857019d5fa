"""hipify-cc: put it before the compiler, as with ccache."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from hipify_build._base import cache, package
from hipify_build._base.errors import SettingsError
from hipify_build._compile import command, launcher, meaning, workspace
from hipify_build._compile.workspace import Workspace
from hipify_build._frontends.boundary import become, exit_on_error
from hipify_build._frontends.steps import reporting
from hipify_build._version import __version__

PROGRAM = "hipify-cc"
_USAGE = """\
usage: hipify-cc [--keep] [LAUNCHER...] COMPILER ARGUMENT...
       hipify-cc [--keep] --launcher WORD... -- COMPILER ARGUMENT...

Compiles or links what hipify-build translated, so that it means what it does under nvcc.
COMPILER is hipcc or ROCm's clang++, or for host files any compiler. Hand-written HIP passes through untouched.
A LAUNCHER, such as ccache, runs round the whole compile. Use the second form for one that takes arguments.

  --keep      leave every intermediate file in the folder OUTPUT.hipify; so does HIPIFY_KEEP=1
  --version   print the version"""


class Request(NamedTuple):
    keep: bool
    launcher: list[str]
    compiler: str
    arguments: list[str]


def program() -> None:
    main(sys.argv[1:])


def main(words: Sequence[str]) -> None:
    with exit_on_error(PROGRAM):
        if [*words] in (["--help"], ["-h"], ["--version"]):
            print(f"{PROGRAM} {__version__}" if "--version" in words else _USAGE)
            return
        request = _parse([*words])
        parsed = command.parse(request.compiler, request.arguments)
        keep = request.keep or any(flag.lstrip("-").startswith("save-temps") for flag in parsed.flags)
        with workspace.opened(parsed.output or "a.out", keep and bool(parsed.inputs)) as scratch, reporting(scratch):
            if (plain := launcher.plain_command(parsed, request.arguments, scratch)) is None:
                _run(request, parsed, scratch)
                return
        os.environ.setdefault("HIP_PLATFORM", "amd")
        become([*request.launcher, *plain], os.environ)


def _parse(words: list[str]) -> Request:
    keep = words[:1] == ["--keep"]
    words = words[keep:]
    if words[:1] == ["--launcher"] and "--" in words[:-1]:
        end = words.index("--")
        return Request(keep, [*filter(None, words[1:end])], words[end + 1], words[end + 2 :])
    if not words or words[0].startswith("-"):
        raise SettingsError("name the compiler first, as in: hipify-cc hipcc -c a.cu")
    # A file that can be run is no input, unless it is a library, or a source on a disk that marks every file so.
    others = takewhile(lambda word: shutil.which(word) and not command.is_input(word), words[1:])
    *launchers, compiler = words[0], *others
    return Request(keep, launchers, compiler, words[len(launchers) + 1 :])


def _run(request: Request, parsed: command.Command, scratch: Workspace) -> None:
    if request.launcher and not scratch.is_kept:
        scratch.run([*request.launcher, _as_compiler(request.compiler, scratch), *request.arguments])
    else:
        colour = [["-fcolor-diagnostics"]] * (sys.stderr.isatty() and any(s.language == "hip" for s in parsed.sources))
        launcher.run(parsed._replace(items=[*colour, *parsed.items]), scratch)


def _as_compiler(compiler: str, scratch: Workspace) -> str:
    """A script that a launcher takes for the compiler. Its text and its time change with all that it stands for."""
    files = cache.file_states([os.path.realpath(shutil.which(compiler) or compiler)])
    identity = cache.digest(cache.tool_fingerprint(), files, meaning.from_environment())
    call = shlex.join([*package.python_command("_frontends.cc.main"), "--launcher", "--", compiler])
    path = scratch.script(os.path.basename(compiler), f'# {identity}\nexec {call} "$@"')
    cache.set_time_from(identity, path)
    return path


if __name__ == "__main__":
    program()
