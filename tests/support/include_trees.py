"""Random trees of headers that share their names, with links among them, and flags that name their folders."""

import os
import random
from dataclasses import dataclass, field

FOLDERS = ("", "a", "b", "a/sub", "real/lib", "real", "venv/site-packages/pkg", "c d")
NAMES = ("x.h", "y.h", "z.h", "w.h")
_INCLUDES = (
    ("1", "#include {0}"),
    ("1", "#include {0}"),
    ("1", "#define NAME_{1} {0}\n#include NAME_{1}"),
    ("1", "#define NAME_{1} {0}\n#include /* which */ NAME_{1}"),
    ("1", "#define NAME_{1} {0}\n#include \\\n NAME_{1}"),
    ("1", "#define NAME_{1} {0}\n# /* a\n comment */ include NAME_{1}"),
    ("defined(__CUDA_ARCH__)", "#define NAME_{1} {0}\n#include NAME_{1}"),
    ("!defined(__CUDA_ARCH__)", "#include {0}"),
    ("0", "#include {0}"),
)


@dataclass
class Tree:
    """Each file that is read says so, by its number, between BEGIN and END. Only a translated one adds `device`."""

    words: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)


def make(root, seed, for_old_clang):
    """Writes unit.cu and its headers under `root`. docs/drop-in.md has the two ways in which clang 15 differs."""
    chance, tree = random.Random(seed), Tree()
    for folder in FOLDERS:
        (root / folder).mkdir(parents=True, exist_ok=True)
    (root / "lib").symlink_to("real/lib")
    (root / "b/up").symlink_to("../a/sub")
    headers = [root / folder / name for folder in FOLDERS for name in NAMES if chance.random() < 0.6]
    for number, path in enumerate(headers):
        # gcc takes two files with the same bytes and time for one, so no two are alike.
        guard = chance.choice(("#pragma once\n{}", f"#ifndef G{number}\n#define G{number}\n{{}}#endif\n"))
        path.write_text(guard.format(_text(chance, number, includes=3)))
    for original in chance.sample(headers, 4):
        folder = original.parent if for_old_clang else root / chance.choice(FOLDERS)
        if not (link := folder / chance.choice(NAMES)).exists():
            chance.choice((os.link, os.symlink))(original, link)
    (root / "unit.cu").write_text(_text(chance, "unit", includes=8))
    (root / "macros.h").write_text("#ifdef __CUDA_ARCH__\n#define FROM_MACROS device\n#endif\n")
    _name_folders(chance, root, tree, may_repeat=not for_old_clang)
    return tree


def _text(chance, number, includes):
    lines = [f"#ifdef __CUDA_ARCH__\nBEGIN {number} device END\n#else\nBEGIN {number} END\n#endif"]
    for index in range(includes):
        name = chance.choice(("", "", "", "../", "lib/", "sub/", "up/", "lib/../", "up/../")) + chance.choice(NAMES)
        spelt = chance.choice((f'"{name}"', f"<{name}>"))
        condition, form = chance.choice(_INCLUDES)
        include = form.format(spelt, f"{number}_{index}")
        # Only what is included is asked for, since clang counts that as a dependency and gcc does not.
        lines.append(f"#if {condition}\n#if __has_include({spelt})\n{include}\n#endif\n#endif")
    return "\n".join([*lines, "BEGIN FROM_MACROS END\n" * (number == "unit")])


def _name_folders(chance, root, tree, may_repeat):
    named = set()
    folders = (*(folder for folder in FOLDERS if " " not in folder), "lib", "lib/..", "b/up", "b/up/..", "missing")
    for index in range(6):
        folder = chance.choice(("./", f"{root}/")) + chance.choice(folders)
        if (root / folder).resolve() in named and not may_repeat:
            continue
        named.add((root / folder).resolve())
        (root / f"flags{index}").write_text(f"-I{folder}\n")
        way = chance.choice(
            (
                [f"-I{folder}"],
                ["-I", f"{folder}/,c d"],
                ["-isystem", folder],
                [f"-I{folder}", "-isystem", folder],
                ["-Xcompiler", f"@flags{index}"],
                ["--options-file", f"flags{index}"],
                ["-Xcompiler", f"-Wp\\,-I{folder}"],
                ["-Xcompiler", f"-iquote,{folder}"],
                ["-Xcompiler", f"-idirafter,{folder}"],
                ["-Xcompiler", f"-iprefix,{folder},-iwithprefixbefore,/"],
                ["-Xcompiler", "-imacros,macros.h"],
                "CPATH",
                "CPLUS_INCLUDE_PATH",
            )
        )
        if isinstance(way, str):
            tree.variables[way] = folder
        else:
            tree.words += way
