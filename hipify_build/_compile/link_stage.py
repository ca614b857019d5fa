"""The device stage for relocatable code. It stands in for the GPU's linker, and so sees all units at once."""

import os
from collections.abc import Sequence

from hipify_build._compile.ir.module import IrError
from hipify_build._compile.jobs import jobs_of
from hipify_build._compile.stage import Stage
from hipify_build._compile.workspace import Workspace

_GPU, _OPTION = "-plugin-opt=mcpu=", "-plugin-opt="
_HOLDS_IR = (b"BC\xc0\xde", b"!<ar")


def is_for_gpu(words: Sequence[str]) -> bool:
    return any(word.startswith(f"{_GPU}gfx") for word in words)


def link(linker: str, words: Sequence[str], workspace: Workspace) -> None:
    """`linker` is the real lld, and `words` what clang would have it do."""
    place = words.index("-o")
    output, words = words[place + 1], [*words[:place], *words[place + 2 :]]
    merged, machine_code = workspace.path("linked.bc"), workspace.path("linked.o")
    workspace.step([linker, *words, "--plugin-opt=emit-llvm", "--lto-O0", "--save-temps", "-o", merged])
    # A newer lld emits only after passes that must come last, and keeps what we want among its temporary files.
    if not (merged := next(filter(os.path.exists, (f"{merged}.0.2.internalize.bc", merged)), "")):
        workspace.step([linker, *words, "-o", output])  # none of the inputs was IR
        return
    flags = ["-target", "amdgcn-amd-amdhsa", "-nogpulib", "-O3", *_compiler_flags(words)]
    clang = os.path.join(os.path.dirname(linker), "clang")
    (job,) = jobs_of([clang, *flags, "-c", "-x", "ir", merged, "-o", machine_code], workspace)
    stage = Stage(job, workspace)
    try:
        stage.compile_linked()
    except IrError as error:
        raise stage.failure(error, "the device link (compile with -lineinfo or -g to see the line)") from None
    workspace.step([linker, *(word for word in words if not _holds_ir(word)), machine_code, "-o", output])


def _compiler_flags(words: Sequence[str]) -> list[str]:
    flags = []
    for word in words:
        if word.startswith(_GPU):
            flags.append(f"-mcpu={word.removeprefix(_GPU)}")
        elif word.startswith(f"{_OPTION}-mattr="):
            features = word.rpartition("=")[2].split(",")
            flags += [each for feature in features for each in ("-Xclang", "-target-feature", "-Xclang", feature)]
        elif word.startswith(f"{_OPTION}-"):
            flags += ["-mllvm", word.removeprefix(_OPTION)]
    return flags


def _holds_ir(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(4) in _HOLDS_IR
