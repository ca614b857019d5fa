"""Ask a compiler where it looks for headers. The answer is kept until one of the folders changes."""

import os
from collections.abc import Sequence
from functools import cache

from hipify_build._base.cache import Cache, digest, file_states
from hipify_build._base.identity import identity
from hipify_build._base.patterns import deferred
from hipify_build._compile.command import grouped, values_of
from hipify_build._compile.workspace import Workspace
from hipify_build._project.includes import SearchPath

_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH")
_CHOOSES_SYSTEM = deferred(r"--sysroot|-isysroot|--gcc-|-stdlib|-nostd")
_NAMES_A_FOLDER = deferred(
    r"-I|-i(?:quote|system|dirafter|prefix|withprefix)|--include-(?:directory|prefix|with)|-cxx-isystem"
    r"|-Xpreprocessor(?!-M)|-Wp,(?!-M)"
)
_LIST = deferred(r'(?s)#include "..." search starts here:\n(.*?)#include <...> search starts here:\n(.*?)End of search')
_LISTED = deferred(r"(?m)^ (.*)")
_IGNORED = deferred(r'(?m)^ignoring \w+ directory "(.*)"$')


class Searches:
    def __init__(self, language: str, flags: Sequence[str], kept: Cache, workspace: Workspace) -> None:
        self._language, self._flags, self._kept, self._workspace = language, [*grouped(flags)], kept, workspace

    def path_of(self, compiler: str) -> SearchPath:
        flags = [flag for flag in self._flags if _CHOOSES_SYSTEM.match(flag[0]) or _NAMES_A_FOLDER.match("".join(flag))]
        return self._ask(compiler, flags, {name: os.environ.get(name, "") for name in _VARIABLES}, os.getcwd())

    def own_folders_of(self, compiler: str) -> Sequence[str]:
        """Those that it searches unasked."""
        flags = [flag for flag in self._flags if _CHOOSES_SYSTEM.match(flag[0])]
        return self._ask(compiler, flags, dict.fromkeys(_VARIABLES, ""), os.getcwd() if flags else "").folders

    def _ask(self, compiler: str, flags: list[list[str]], variables: dict[str, str], folder: str) -> SearchPath:
        words = (word for flag in flags for word in flag)
        command = [compiler, *words, "-v", "-E", "-o", os.devnull, "-x", self._language, os.devnull]
        ask = cache(lambda: self._workspace.attempt(command, {**variables, "LC_ALL": "C"}).stderr)
        question = digest(command, variables, folder, file_states([compiler]))
        # A compiler leaves out the folders that are missing, and those that are the same as another.
        said = os.fsdecode(self._kept.get(question, ask))
        named = [*_IGNORED.findall(said), *(each for part in _parts(said) for each in part)]
        for_quotes, folders = _parts(os.fsdecode(self._kept.get(digest(question, [*map(identity, named)]), ask)))
        return SearchPath(folders, for_quotes)


def without_ignored_folders(flags: Sequence[str]) -> list[str]:
    """gcc ignores `-iquote` for a folder that is a system folder too. clang would look there first."""
    system = {identity(folder) for folder in values_of(flags, "-isystem", "-idirafter")}
    kept = (flag for flag in grouped(flags) if system.isdisjoint(map(identity, values_of(flag, "-iquote"))))
    return [word for flag in kept for word in flag]


def _parts(said: str) -> list[list[str]]:
    """Both are empty if the compiler refused a flag, which the compile itself will report."""
    found = _LIST.search(said)
    return [_LISTED.findall(part) for part in (found.groups() if found else ("", ""))]
