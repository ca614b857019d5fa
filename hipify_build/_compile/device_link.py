"""Link the device code of relocatable objects: on the way to a program, or into one object, as nvcc's -dlink does."""

import os
import shlex
from collections.abc import Sequence

from hipify_build._base import package
from hipify_build._base.errors import HipifyError
from hipify_build._compile import meaning
from hipify_build._compile.command import RELOCATABLE
from hipify_build._compile.objects import Relocatable
from hipify_build._compile.workspace import Workspace
from hipify_build._toolchain.toolkits import Toolkit

_RESULT_MARK = b"hipify-build device link"  # after the object's end, where linkers do not look
# clang makes the object only on the way to a program, as the last of its own that it gives to the host's linker.
_CATCHING_LINKER = """\
for word do case $word in {inputs}) ;; {scratch}/*.o) last=$word ;; esac; done
cp "$last" {caught}"""
# clang 23's object registers every kernel of the program as its own, even those that another device link holds.
_REGISTRATIONS = ("Function", "Var", "ManagedVar", "Surface", "Texture")
_FILTER = """\
int strcmp(const char*, const char*);
void* bsearch(const void*, const void*, __SIZE_TYPE__, __SIZE_TYPE__, int (*)(const void*, const void*));
static const char* const names[] = {%s};
static int compare(const void* name, const void* entry) { return strcmp(name, *(const char* const*)entry); }
typedef void* W;
#define FILTER(kind) \\
  void __hipRegister##kind(W, W, W, W, W, W, W, W, W, W); \\
  void hipifyRegister##kind(W a, W b, W c, W name, W e, W f, W g, W h, W i, W j) { \\
    if (bsearch(name, names, sizeof names / sizeof *names, sizeof *names, compare)) \\
      __hipRegister##kind(a, b, c, name, e, f, g, h, i, j); \\
  }
"""


def link(rocm: Toolkit, gpus: Sequence[str], objects: Sequence[Relocatable], output: str, workspace: Workspace) -> None:
    """Any host linker can use the result."""
    check_gpus(gpus, objects)
    copies = [workspace.written("relocatable.o", each.content) for each in objects]
    caught = workspace.path("device-code.o")
    texts = {"inputs": " | ".join(map(shlex.quote, copies)), "scratch": shlex.quote(workspace.folder)}
    linker = workspace.script("ld", _CATCHING_LINKER.format(**texts, caught=shlex.quote(caught)))
    flags = ["--hip-link", RELOCATABLE, "-O3", "-Wno-unused-command-line-argument", f"--ld-path={linker}", *rocm.flags]
    flags += [*(f"--offload-arch={gpu}" for gpu in gpus), *driver_flags(objects), *meaning.users_flags()]
    command = [rocm.compiler, *flags, *copies, "-o", workspace.path("program")]
    workspace.run(command, stage_variables(rocm.compiler, objects, workspace))
    names = sorted({name for each in objects for name in each.entry_names or ()})
    parts = [caught, *([_registering_only(names, rocm, caught, workspace)] if names else [])]
    workspace.run(["ld", "-r", "-z", "noexecstack", *definitions(objects), *parts, "-o", output])
    if names:
        workspace.run(["objcopy", "--wildcard", "--localize-symbol=hipifyRegister*", output])
    if not workspace.is_dry:
        with open(output, "ab") as file:
            file.write(_RESULT_MARK)


def is_result(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            file.seek(-len(_RESULT_MARK), os.SEEK_END)
            return file.read() == _RESULT_MARK and not path.endswith(".a")
    except OSError:
        return False


def check_gpus(gpus: Sequence[str], objects: Sequence[Relocatable]) -> None:
    """clang passes in silence over an object that has nothing for a GPU."""
    for each in objects:
        compiled = {gpu.partition(":")[0] for gpu in each.gpus}
        if lacking := [gpu for gpu in gpus if gpu.partition(":")[0] not in compiled]:
            raise HipifyError(
                f"{each.path} has device code for {' '.join(sorted(each.gpus))}, but is linked for {lacking[0]}; "
                "compile and link for the same GPUs"
            )


def driver_flags(objects: Sequence[Relocatable]) -> list[str]:
    """Each of clang's two offload drivers passes in silence over the other's objects."""
    packaged = [each for each in objects if each.entry_names is not None]
    bundled = [each for each in objects if each.entry_names is None]
    if packaged and bundled:
        raise HipifyError(
            f"{packaged[0].path} and {bundled[0].path} come from different offload drivers, so their device code "
            "cannot be linked together; compile both with the same clang and flags"
        )
    return ["--offload-new-driver" if packaged else "--no-offload-new-driver"]


def definitions(objects: Sequence[Relocatable]) -> list[str]:
    """For the host's linker, to tell the objects that their device code is there."""
    return [f"--defsym={symbol}=0" for each in objects for symbol in sorted(each.awaited_symbols)]


def stage_variables(compiler: str, objects: Sequence[Relocatable], workspace: Workspace) -> dict[str, str]:
    """Either offload driver looks for the GPU's linker in COMPILER_PATH first, and so finds the device stage."""
    if not any(each.is_translated for each in objects):
        return {}
    arguments = [compiler, os.environ.get("COMPILER_PATH", ""), workspace.folder if workspace.is_kept else ""]
    stand_in = shlex.join([*package.python_command("_frontends.cc.linker"), *arguments])
    folders = [os.path.dirname(workspace.script(name, f'exec {stand_in} {name} "$@"')) for name in ("lld", "ld.lld")]
    return {"COMPILER_PATH": os.pathsep.join(filter(None, [*folders, arguments[1]]))}


def _registering_only(names: Sequence[bytes], rocm: Toolkit, caught: str, workspace: Workspace) -> str:
    listed = ", ".join(f'"{name.decode()}"' for name in names)
    text = _FILTER % listed + "".join(f"FILTER({kind})\n" for kind in _REGISTRATIONS)
    source, output = workspace.written("filter.c", text.encode()), workspace.path("filter.o")
    workspace.run([rocm.compiler, "-fPIC", "-w", "-c", "-x", "c", source, "-o", output])
    renames = (f"--redefine-sym=__hipRegister{kind}=hipifyRegister{kind}" for kind in _REGISTRATIONS)
    workspace.run(["objcopy", *renames, caught])
    return output
