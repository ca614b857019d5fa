"""The macros that every file of a build gets, and those of the command line, translated."""

from collections.abc import Sequence

from hipify_build._base.text import decode, encode
from hipify_build._compile.nvcc.clang import grouped, values_of
from hipify_build._frontends.nvcc.project import Project
from hipify_build._frontends.nvcc.translation import Request, Translator

# Headers declare `struct CUstream_st` so as not to need CUDA's, and a file that sees no more must get the same symbols.
_HANDLES = {"ihipStream_t": "CUstream_st", "ihipEvent_t": "CUevent_st"}
COMMON_MACROS = {"__HIP_PLATFORM_AMD__": "1", "USE_ROCM": "1", **_HANDLES}


def translate_macros(flags: Sequence[str], project: Project, translator: Translator) -> tuple[list[str], bytes]:
    """The flags with their -D values translated, and the text that those values need ahead of the unit."""
    macros = [macro.partition("=") for macro in values_of(flags, "-D") if "\n" not in macro]
    if not macros:
        return [*flags], b""
    text = "".join(f"#define {name} {value} //\n" for name, _, value in macros)
    result = translator.translate(Request("macros.h", "full", False, project.general_options()), encode(text))
    changed = {}
    for macro, old, new in zip(macros, text.split("\n"), decode(result.body).split("\n"), strict=False):
        if new != old:
            words = new.removeprefix("#define ").removesuffix(" //").split(" ", macro[0].count(" ") + 1)
            changed[f"-D{''.join(macro)}"] = [f"-D{' '.join(words[:-1])}{macro[1]}{words[-1]}"]
    return [word for flag in grouped(flags) for word in changed.get("".join(flag), flag)], result.preamble
