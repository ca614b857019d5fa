"""Translate a unit and the project's headers that it reaches. The originals stay as they are."""

import codecs
import os

from hipify_build._base.cache import digest
from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import absolute, from_root
from hipify_build._base.text import encode, narrow, read_bytes
from hipify_build._frontends.nvcc.project import Project
from hipify_build._project.classifier import Treatment
from hipify_build._project.includes import SearchPath
from hipify_build._project.third_party import Ownership
from hipify_build._project.translation import Request, Translated, Translator
from hipify_build._translate.results import Mention, Mode, without_supplied
from hipify_build._tree.audit.selection import chosen, unknown_codes
from hipify_build._tree.audit.switches import defined_in


class Sources:
    """Paths are spelt as the compiler will spell them."""

    def __init__(self, project: Project, translator: Translator, search: SearchPath, ownership: Ownership) -> None:
        self._project, self._translator, self._search, self._ownership = project, translator, search, ownership
        self._seen: set[str] = set()
        self._live: list[str] = []  # headers still to do that the build may include
        self._dormant: list[str] = []  # and those that only skipped branches name
        self._findings: list[Diagnostic] = []
        self._supplied: set[str] = set()
        self.replacements: dict[str, bytes] = {}  # what the compiler reads instead, by absolute path
        self.digests: dict[str, str] = {}  # of each file that the result depends on, as translated
        self.foreign_headers: set[str] = set()
        self.hides_includes = self.uses_openmp = False

    def add(self, path: str, mode: Mode, is_device_unit: bool) -> None:
        self._visit(path, mode, is_device_unit, is_live=True)
        while queue := self._live or self._dormant:
            is_live = queue is self._live
            self._visit(queue.pop(), "reached", is_device_unit=False, is_live=is_live)

    def add_forced(self, name: str, is_device_unit: bool) -> None:
        """A header given with -include. nvcc reads CUDA's declarations ahead of it."""
        path = self._find(name, beside="")
        if path and self._ownership.is_projects(path, name, "", is_toolkit_name=False):
            self.add(path, "reached", is_device_unit)

    def has_seen(self, path: str) -> bool:
        return os.path.abspath(path) in self._seen

    def findings(self, macros: set[str]) -> list[Diagnostic]:
        """Those that the settings select, with absolute paths. `macros` are the command line's.

        One under an `#ifdef` that neither they nor the unit's files turn on is left out.
        """
        settings = self._project.settings
        unset = {each.only_if for each in self._findings if each.only_if} - macros
        for path in self.digests if unset else ():
            unset -= {*defined_in(read_bytes(path, path)).split()}
        left = (each for each in without_supplied(self._findings, self._supplied) if each.only_if not in unset)
        found = (each._replace(file=from_root(settings.root, each.file), only_if="") for each in left)
        shown = unknown_codes(settings) + chosen(settings, found)
        return [each._replace(file=absolute(settings.root, each.file)) for each in shown]

    def _visit(self, path: str, mode: Mode, is_device_unit: bool, is_live: bool) -> None:
        if self.has_seen(path):
            return
        self._seen.add(os.path.abspath(path))
        exists = os.path.exists(path)
        treatment = self._project.treatment(path) if exists else Treatment(self._project.original_of(path))
        if treatment.counterpart:
            text = encode(f'#include "{treatment.counterpart}"\n')
            self._visit(treatment.counterpart, "copy" if exists else mode, is_device_unit, is_live)
        elif treatment.excluded_by:
            text = encode(f'#error "{treatment.excluded_by.place} excludes this file, and it has no counterpart"\n')
        else:
            text = self._translated(path, "copy" if treatment.is_copied else mode, is_device_unit, treatment, is_live)
        if treatment.counterpart or treatment.excluded_by:
            self.replacements[os.path.abspath(path)] = text
        if exists and is_live:
            self.digests[path] = digest(text)

    def _translated(self, path: str, mode: Mode, is_device_unit: bool, treatment: Treatment, is_live: bool) -> bytes:
        original = read_bytes(path, path)
        data = narrow(original, path)
        options = self._project.settings.options._replace(native_warp=treatment.native_warp)
        request = Request(os.path.realpath(path), mode, is_device_unit, options)
        result = self._translator.translate(request, data)
        followed = [each.name for each in result.mentions if self._follow(each, path, result, is_live)]
        if own_headers := tuple(name for name in result.toolkit_headers if name in followed):
            result = self._translator.translate(request._replace(own_headers=own_headers), data)
        self.hides_includes |= result.hides_includes
        self.uses_openmp |= result.uses_openmp
        if is_live:
            self._supplied.update(result.supplied)
            self._findings += [each._replace(file=os.path.abspath(path)) for each in result.findings]
        if result.text != original.removeprefix(codecs.BOM_UTF8):
            self.replacements[os.path.abspath(path)] = result.text
        return result.text

    def _find(self, name: str, beside: str | None) -> str | None:
        def look_in(folder: str) -> str | None:
            path = os.path.join(folder, name)
            return path if os.path.isfile(path) or self._project.original_of(path) else None

        found = self._search.find(beside, look_in)
        return found[2] if found else None

    def _follow(self, mention: Mention, includer: str, result: Translated, is_live: bool) -> bool:
        """Queue the file that an include names, if it is the project's."""
        replacement = dict(self._project.settings.options.headers).get(mention.name)
        name = mention.name if replacement is None else replacement.strip('<>"')
        path = self._find(name, None if mention.angled else os.path.dirname(includer))
        is_toolkit_name = name in result.toolkit_headers
        if path and self._ownership.is_projects(path, name, includer, is_toolkit_name):
            (self._live if is_live and mention.live else self._dormant).append(path)
            return replacement is None
        if is_live and mention.live:
            self.foreign_headers.add(name)
        return False
