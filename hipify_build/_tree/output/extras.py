"""What makes the tree stand alone: support headers, forwarding headers and a CMake file."""

from collections.abc import Iterable, Mapping

from hipify_build._base.paths import lineage, parent, relative
from hipify_build._base.text import encode
from hipify_build._base.tree_names import CMAKE_FILE, OPTIONS_HEADER, banner
from hipify_build._project import options_header
from hipify_build._settings.model import Settings
from hipify_build._tree.output import cmake_file
from hipify_build._tree.plan.outline import Plan
from hipify_build._tree.plan.placing import Resolver


def support_files(settings: Settings, tool: str, wanted: Iterable[str]) -> dict[str, bytes]:
    from hipify_build._support.headers import reached_from  # most runs find them in the tree already

    files = (*reached_from(wanted).items(), (OPTIONS_HEADER, options_header.text(settings, tool)))
    return {name: banner(name) + content for name, content in files}


def stand_alone_files(
    settings: Settings, plan: Plan, resolver: Resolver, forwarders: Mapping[str, set[str]], taken: set[str]
) -> dict[str, bytes]:
    """`taken` holds the tree's other files."""
    contents = {CMAKE_FILE: cmake_file.text(settings, plan, resolver), **_forwarders(forwarders, taken | {CMAKE_FILE})}
    return {name: banner(name) + content for name, content in contents.items()}


def _forwarders(wanted: Mapping[str, set[str]], taken: set[str]) -> dict[str, bytes]:
    """An include that relies on an include folder keeps its spelling, and `-I OUT` finds it through one of these.

    A name that means different files to different source sets gets none, and needs its own -I flag.
    """
    folders = {folder for path in (*taken, *wanted) for folder in lineage(parent(path))}
    return {
        name: encode(f'#include "{relative(min(targets), parent(name))}"\n')
        for name, targets in wanted.items()
        if len(targets) == 1 and name not in taken and name not in folders and taken.isdisjoint(lineage(parent(name)))
    }
