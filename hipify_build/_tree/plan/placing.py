"""Give an included file its place in the tree, and spell the include so that it names the same file there."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from hipify_build._base.identity import located
from hipify_build._base.paths import absolute, from_root, is_within, join, parent, relative
from hipify_build._base.tree_names import SUPPORT
from hipify_build._project.classifier import Classifier, Home
from hipify_build._project.includes import SearchPath
from hipify_build._project.third_party import is_projects_folder
from hipify_build._settings.model import Pattern, Settings, SourceSet
from hipify_build._tree.plan.linked_headers import Links
from hipify_build._tree.plan.outline import Entry, Plan, inside_tree
from hipify_build._vocabulary import cuda_names


class Resolution(NamedTuple):
    target: Entry
    spelling: str  # with its quotes or angle brackets
    forwarder: str | None = None  # the path, from OUT, at which `-I OUT` alone would look for it
    also: tuple[Entry, ...] = ()  # what the same name means to other source sets


class Resolver:
    def __init__(self, settings: Settings, plan: Plan) -> None:
        self._settings, self._plan = settings, plan
        self._classifier = Classifier(settings)
        self._renamer, self._disk = self._classifier.renamer, self._classifier.disk
        self._links = Links(settings.root, self._disk, plan.entries.values())
        self._search_paths = [self.search_paths(each) for each in settings.sets]
        self._all_search_paths = [*dict.fromkeys(folder for folders in self._search_paths for folder in folders)]
        self._by_rocm_path = {entry.output: entry for entry in plan.entries.values() if entry.output}
        self._by_rocm_path |= {entry.counterpart: entry for entry in plan.entries.values() if entry.counterpart}
        self._replaced = dict(settings.options.headers)
        self._resolved: dict[tuple[str, str, int, str, bool], Resolution | None] = {}
        self._system_headers: set[tuple[int, str]] = set()  # for a source set, whichever folder includes them
        self._ending_with: dict[str, list[Entry]] = {}
        self._found: dict[tuple[str, int], Entry | None] = {}

    def resolve(self, includer: Entry, name: str, angled: bool) -> Resolution | None:
        """None for a header that is not the project's."""
        if angled and (includer.owner, name) in self._system_headers:
            return None
        key = (parent(includer.input), parent(self.place(includer)), includer.owner, name, angled)
        if key not in self._resolved:
            self._resolved[key] = self._resolve(*key)
            if angled and not self._resolved[key]:
                self._system_headers.add((includer.owner, name))
        return self._resolved[key]

    def planned(self, path: str) -> Entry | None:
        """The entry for a source, for its counterpart, or for its place in the tree."""
        return self._plan.entries.get(path) or self._by_rocm_path.get(path)

    def place(self, entry: Entry) -> str:
        """Its output, or where that would be if it were not excluded."""
        return entry.output or inside_tree(self._renamer.file(entry.source))

    def patterns_matching(self, reached: Entry) -> Iterator[Pattern]:
        """Every pattern that applies to a header in no source set, whether or not it decides."""
        home = self._classifier.home(reached.source, reached.owner)
        lists, folder = self._classifier.lists(home.owner), self._patterns_folder(reached.source, home)
        for matcher in lists:
            base = (home.top or "") if matcher is lists.native_warp else folder
            if base is not None:
                yield from (matcher.patterns[index] for index in matcher.match([reached.source], base).hits)

    def search_paths(self, source_set: SourceSet) -> list[str]:
        return [folder for folder in source_set.include_dirs if is_projects_folder(self._settings.root, folder)]

    def compiler_folders(self, source_set: SourceSet) -> list[str]:
        """The absolute folders for a compiler's -I flags: those in the tree, then third parties' own."""
        ours, root, out = self.search_paths(source_set), self._settings.root, self._settings.out
        mirrors = [absolute(out, mirror) for folder in ours for mirror in self.mirrors(folder)]
        return [*mirrors, out, *(absolute(root, folder) for folder in source_set.include_dirs if folder not in ours)]

    def mirrors(self, folder: str) -> list[str]:
        """The folders in the tree that stand for an include folder. Headers outside the sets are not renamed."""
        return [*dict.fromkeys(map(inside_tree, (self._renamer.folder(folder), folder)))]

    def _resolve(self, here: str, there: str, owner: int, name: str, angled: bool) -> Resolution | None:
        if name in self._replaced:
            return None
        path = name.replace("\\", "/")
        if os.path.isabs(path) or (angled and path.startswith(f"{SUPPORT}/")):
            return None
        search = SearchPath(self._search_paths[owner])
        if found := search.find(None if angled else here, lambda folder: self._find(self._join(folder, path), owner)):
            place, folder, first = found
            if place:
                return self._through(folder, there, path, angled, first, owner)
            spelling = self._spelling(path, [there], first)
            return Resolution(first, f'"{spelling or relative(self.place(first), there)}"')
        if cuda_names.toolkit_header(path) is not None or (angled and "/" not in path):
            return None
        if target := self._find(join("", path), owner):
            return self._through("", there, path, angled, target, owner)
        return self._guess(there, path, angled, owner)

    def _join(self, folder: str, path: str) -> str:
        """After a symlink, `..` leads to the parent of the link's target."""
        plain = join(folder, path)
        if "../" not in path:
            return plain
        led_to = self._disk.real(f"{folder or '.'}/{path}")
        is_elsewhere = led_to != self._disk.real(plain) and os.path.isfile(led_to)
        return (
            from_root(self._settings.root, located(f"{self._settings.root}/{folder}/{path}")) if is_elsewhere else plain
        )

    def _through(self, folder: str, there: str, path: str, angled: bool, target: Entry, owner: int) -> Resolution:
        spelling = self._spelling(path, self.mirrors(folder), target) if "../" not in path else None
        if spelling is None or self._is_shadowed(spelling, there, angled, target, owner):
            return Resolution(target, f'"{relative(self.place(target), there)}"')
        others = (self._find(join(each, path), owner) for each in self._all_search_paths)
        also = tuple(other for other in others if other and other.source != target.source)
        forwarder = join("", spelling) if join("", spelling) != self.place(target) else None
        return Resolution(target, f"<{spelling}>" if angled else f'"{spelling}"', forwarder, also)

    def _spelling(self, path: str, folders: list[str], target: Entry) -> str | None:
        """The name as written, or renamed, if that finds the target from one of `folders` in the tree."""
        for spelling in (path, self._renamer.file(path)):
            if any(join(folder, spelling) == self.place(target) for folder in folders):
                return spelling
        return None

    def _is_shadowed(self, spelling: str, there: str, angled: bool, target: Entry, owner: int) -> bool:
        """Whether the name could find another file in the tree, as `-I OUT` and renaming both allow."""
        folders = ["", *([] if angled else [there]), *self._search_paths[owner]]
        for folder in folders:
            found = self._find(join(self._renamer.folder(folder), spelling), owner)
            if found and found.source != target.source:
                return True
            if found and folder:
                break
        return False

    def _guess(self, there: str, path: str, angled: bool, owner: int) -> Resolution | None:
        """With an include folder missing from the settings, take the one source whose path ends this way."""
        if path not in self._ending_with:
            same_name = self._by_file_name.get(path.rpartition("/")[2], ())
            self._ending_with[path] = [entry for whole, entry in same_name if whole.endswith(f"/{path}")]
        found = self._ending_with[path]
        if len(found) != 1:
            return None
        whole = found[0].source if found[0].source.endswith(f"/{path}") else found[0].input
        resolution = self._through(whole[: -len(path) - 1], there, path, angled, found[0], owner)
        # A bare name that does not move may as well be a system header, as "math.h" is.
        is_sure = "/" in path or self._renamer.file(path) != path or path.lower().endswith(".cuh")
        return resolution if is_sure else None

    @cached_property
    def _by_file_name(self) -> dict[str, list[tuple[str, Entry]]]:
        index: dict[str, list[tuple[str, Entry]]] = {}
        for entry in self._plan.entries.values():
            for path in {entry.source, entry.input}:
                index.setdefault(path.rpartition("/")[2], []).append((path, entry))
        return index

    def _find(self, path: str, owner: int) -> Entry | None:
        if (path, owner) not in self._found:
            entry = self._at(path, owner)
            self._found[path, owner] = entry and self._links.one_name(entry, lambda real: self._at(real, owner))
        return self._found[path, owner]

    def _at(self, path: str, owner: int) -> Entry | None:
        return self.planned(path) or (self._reached(path, owner) if self._disk.is_users_file(path) else None)

    def _reached(self, path: str, owner: int) -> Entry:
        """The entry for a file that no set lists. In a set's folder, that set's patterns still apply."""
        home = self._classifier.home(path, owner)
        treatment = self._classifier.treatment(path, home, self._patterns_folder(path, home))
        if counterpart := treatment.counterpart:
            return Entry(path, "replace", inside_tree(counterpart), owner, counterpart=counterpart, reached=True)
        if treatment.excluded_by:
            return Entry(path, "exclude", None, home.owner, treatment.excluded_by, reached=True)
        output = inside_tree(path if home.top is None else self._renamer.file(path))
        if treatment.is_copied:
            pattern = treatment.copied_by
            return Entry(path, "copy", output, home.owner, pattern, rocm_only=pattern is None, reached=True)
        return Entry(path, "translate", output, home.owner, native_warp=treatment.native_warp, reached=True)

    def _patterns_folder(self, path: str, home: Home) -> str | None:
        source_set = self._settings.sets[home.owner]
        folder = source_set.base if home.top is None and source_set.adopted else home.top
        return folder if folder is not None and is_within(path, folder) else None
