"""Build translated sources for the CPU model in tests/cpu_model, and run their kernels."""

import ctypes
import platform
import re
from pathlib import Path

import numpy
import pytest

from support.toolchains import REPO, require, run

MODEL = REPO / "tests" / "cpu_model"
WIDTHS = (32, 64)
HOST_FLAGS = ("-std=c++17", "-fPIC", "-pthread", "-fno-strict-aliasing", "-D__HIP_PLATFORM_AMD__", f"-I{MODEL}")
# One pass stands for both of hipcc's. The scheduler needs code in source order and a hook in each basic block.
_DEVICE_FLAGS = ("-D__HIPCC__", "-D__HIP__", "-D__HIP_DEVICE_COMPILE__=1", "-DHIPIFY_PLAIN_HIP")
_DEVICE_FLAGS += ("-O0", "-fsanitize-coverage=trace-pc")

_LINE_MARKER = r"(?:\s*\n# \d+ [^\n]*)*\s*"
_LAUNCH = re.compile(rf"(?<!operator)<<<(?P<configuration>[^;]*?)>>>{_LINE_MARKER}\((?P<empty>\s*\))?")
_NAME_AT_END = re.compile(r"\w*\s*\Z")
_JOINER_AT_END = re.compile(r"(?:::|\.|->)\s*\Z")
_EXTERN_SHARED = re.compile(
    r"\bextern\b(?P<first>[^;{}]*?)\bthread_local\b(?P<type>[^;{}]*?)(?P<name>\w+)\s*\[\s*\](?P<rest>[^;]*);"
)
_EXPORTED_KERNEL = re.compile(rf'extern "C"{_LINE_MARKER}void{_LINE_MARKER}(\w+)\s*\([^;{{]*\{{')
_ALIGNMENT = re.compile(r"__attribute__\s*\(\(aligned\(.*?\){3,}|alignas\s*\((?:[^()]|\([^()]*\))*\)", re.DOTALL)
_OPENERS = {">": "<", ")": "(", "]": "["}


def compile_object(source, output, flags=()):
    """Compile one file: a .cu or .hip as device code, any other as a host compiler would."""
    source, output = Path(source), Path(output)
    compiler = (_compiler(), *HOST_FLAGS, *flags)
    if source.suffix in (".cu", ".hip"):
        compiler = (*compiler, *_DEVICE_FLAGS)
        text = run(*compiler, "-E", "-x", "c++", source).stdout
        source = output.with_suffix(".ii")
        source.write_text(_EXTERN_SHARED.sub(_bind_dynamic_shared, _rewrite_launches(text)))
    run(*compiler, "-c", source, "-o", output)
    return output


def build_library(sources, output, flags=(), link_flags=()):
    """Compile `sources` and link them with the model into the shared library `output`."""
    output = Path(output)
    output.parent.mkdir(parents=True, exist_ok=True)
    objects = [compile_object(path, f"{output}.{index}.o", flags) for index, path in enumerate(sources)]
    scheduler = ("-O2", "-fno-omit-frame-pointer", "-fvisibility=hidden", MODEL / "scheduler.cpp")
    # -Bsymbolic and hidden objects keep two libraries in one process from sharing a model.
    run(_compiler(), *HOST_FLAGS, "-shared", "-Wl,-Bsymbolic", *scheduler, *objects, *link_flags, "-o", output)
    return output


class Kernels:
    """The `extern "C" __global__` functions of one translated file, callable at either width."""

    def __init__(self, source, include_dir, flags=()):
        source = Path(source)
        text = run(_compiler(), *HOST_FLAGS, *flags, *_DEVICE_FLAGS, f"-I{include_dir}", "-E", "-xc++", source).stdout
        names = _EXPORTED_KERNEL.findall(text)
        harness = source.with_name(f"{source.stem}_harness.cu")
        launchers = "".join(f"CPU_MODEL_EXPORT({name})\n" for name in dict.fromkeys(names))
        harness.write_text(f'#include "{source}"\n#include <export_kernel.h>\n{launchers}')
        library = build_library([harness], harness.with_suffix(".so"), (f"-I{include_dir}", *flags))
        self.library = ctypes.CDLL(str(library))

    def launch(self, kernel, grid, block, args, shared=0, *, wavefront=64):
        """Arrays are passed as pointers and written in place; NumPy scalars are passed by value."""
        values = [numpy.array(arg.ctypes.data if isinstance(arg, numpy.ndarray) else arg) for arg in args]
        pointers = (ctypes.c_void_p * len(values))(*(value.ctypes.data for value in values))
        sizes = (ctypes.c_size_t * (len(values) + 1))(*(value.nbytes for value in values))
        shape = (ctypes.c_uint * 7)(*dim3(grid), *dim3(block), shared)
        self.library.cpu_model_set_wavefront(wavefront)
        if not self.library[f"launch_{kernel}"](shape, pointers, sizes):
            raise TypeError(f"the arguments do not fit the parameters of {kernel}")
        if error := self.library.cpu_model_take_error():
            raise LaunchError(error)


class LaunchError(Exception):
    """Its argument is the hipError_t."""


def dim3(size):
    return (*((size,) if isinstance(size, int) else size), 1, 1)[:3]


def _compiler():
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        pytest.skip("the CPU model runs on x86-64 Linux")
    return require("g++")


def _bind_dynamic_shared(declaration):
    element = _ALIGNMENT.sub("", declaration["first"] + declaration["type"])
    name, extents = declaration["name"], _ALIGNMENT.sub("", declaration["rest"])
    return f"static {element} (&{name})[]{extents} = *({element} (*)[]{extents})::cpu_model::dynamic_shared;"


def _rewrite_launches(text):
    pieces, done = [], 0
    for launch in _LAUNCH.finditer(text):
        start = _callee_start(text, launch.start())
        call = f"[&](auto&... arguments_) {{ {text[start : launch.start()]}(arguments_...); }}"
        pieces += text[done:start], f" ::cpu_model::Launch({launch['configuration']}).run({call}"
        pieces.append(")" if launch["empty"] else ", ")
        done = launch.end()
    return "".join(pieces) + text[done:]


def _callee_start(text, end):
    """Where an expression such as `ns::kernel<T, (N > 1)>` or `(*table[i])` starts."""
    while True:
        while text[end - 1].isspace():
            end -= 1
        if text[end - 1] == ")":
            return _opening(text, end - 1)
        if text[end - 1] in _OPENERS:
            end = _opening(text, end - 1)
            continue
        end = _NAME_AT_END.search(text, max(0, end - 200), end).start()
        if not (joiner := _JOINER_AT_END.search(text, max(0, end - 200), end)):
            return end
        end = joiner.start()
        if not (text[end - 1].isalnum() or text[end - 1] in "_>]"):
            return end


def _opening(text, closing):
    position = closing - 1
    while text[position] != _OPENERS[text[closing]]:
        nested = text[position] in ")]" or text[position] == text[closing]
        position = (_opening(text, position) if nested else position) - 1
    return position
