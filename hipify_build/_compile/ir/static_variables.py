"""In relocatable code, clang gives a static variable a longer name once it sees that the host uses it.

Device functions that it has emitted by then keep the short name, which nothing defines.
"""

import re

from hipify_build._compile.ir.module import Module
from hipify_build._compile.ir.tools import Tools

_RENAMED = r"(?m)^(@[\w.$]+)(\.static\.\w+) = "


def use_one_name(module: Module, tools: Tools) -> None:
    for short, ending in [pair for part in module.outside_functions() for pair in re.findall(_RENAMED, part)]:
        if module.search(declaration := rf"^{re.escape(short)} = external .*\n"):
            module.substitute(declaration, "")
            module.load(re.sub(rf"{re.escape(short)}(?![\w.$])", short + ending, module.text()))
