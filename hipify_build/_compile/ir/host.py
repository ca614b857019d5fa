"""What the host's half of a unit needs."""

from hipify_build._compile.ir.module import Module

# The linker shows this name when it is missing.
LINKED_SYMBOL = "hipify_device_code_is_not_linked__use_dlink_or_hipify_cc__"
TRANSLATED_IDENT = "hipify-build translated unit"


def register_first(module: Module) -> None:
    """nvcc registers a unit's kernels and variables before its constructors run; clang, after."""
    module.substitute(r"\{ i32 65535, (ptr @__hip_module_ctor,)", r"{ i32 101, \1")


def mark_relocatable(module: Module, identifier: str) -> None:
    """From clang 23 nothing in such an object refers to its device code, so a link without it would pass."""
    lines = [f".ident \\22{TRANSLATED_IDENT}\\22"]
    if module.search(r'section "\w+_offload(?:ing)?_entries"'):
        symbol = LINKED_SYMBOL + "".join(filter(str.isalnum, identifier))
        lines += [f".hidden {symbol}", ".pushsection .data.hipify,\\22awR\\22", f".quad {symbol}", ".popsection"]
    module.append("\n".join(f'module asm "{line}"' for line in lines))
