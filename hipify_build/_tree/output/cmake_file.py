"""The CMake file that defines a target for each source set, for a machine without Python."""

import os

from hipify_build._base import package
from hipify_build._base.cmake_syntax import can_carry, escaped, refusal
from hipify_build._base.suffixes import unit_language
from hipify_build._base.text import encode, read_bytes
from hipify_build._compile.meaning import WITHOUT_US
from hipify_build._settings.model import Settings, SourceSet
from hipify_build._tree.plan.outline import Plan
from hipify_build._tree.plan.placing import Resolver

_PRIVATE = os.path.join(package.CMAKE, "private")
_PRELUDE = ("OldCMake.cmake", "Launcher.cmake", "StandAlone.cmake")


def text(settings: Settings, plan: Plan, resolver: Resolver) -> bytes:
    targets = "".join(_target(source_set, plan, resolver) for source_set in settings.sets)
    prelude = b"".join(read_bytes(os.path.join(_PRIVATE, name), name) for name in _PRELUDE)
    return prelude.replace(b"@PLAIN_FLAGS@", " ".join(WITHOUT_US).encode()) + encode(targets)


def _target(source_set: SourceSet, plan: Plan, resolver: Resolver) -> str:
    outputs = sorted(plan.entries[source].output or "" for source in plan.members[source_set.name])
    units = {output: language for output in outputs if (language := unit_language(output))}
    folders = [mirror for folder in resolver.search_paths(source_set) for mirror in resolver.mirrors(folder)]
    if awkward := [path for path in (*units, *folders) if not can_carry(path)]:
        # The tree is still of use to other build systems, so it is CMake that refuses.
        return f'\nmessage(FATAL_ERROR "{escaped(refusal(awkward[0]))}")\n'
    keywords = {
        **{language: [unit for unit in units if units[unit] == language] for language in ("HIP", "CXX", "C")},
        "INCLUDE_DIRS": [folder or "." for folder in folders],
    }
    lines = ["enable_language(C)"] * bool(keywords["C"])
    lines += [f"_hipify_tree_target({source_set.name}"]
    for keyword, paths in keywords.items():
        lines += [f"  {keyword}", *(f'    "${{CMAKE_CURRENT_LIST_DIR}}/{escaped(path)}"' for path in paths)]
    return "\n" + "\n".join(lines) + "\n)\n"
