"""Turn planned files into outputs, reusing what an earlier run made where nothing has changed."""

import codecs
import os
from collections.abc import Sequence
from typing import NamedTuple

from hipify_build._base import package
from hipify_build._base.findings import Diagnostic
from hipify_build._base.paths import absolute, is_within
from hipify_build._base.suffixes import unit_language
from hipify_build._base.text import encode, narrow, read_bytes
from hipify_build._base.tree_names import (
    BANNER_START,
    COMPILED_BY_US,
    PLAIN_HIP,
    TRANSLATED_MARK,
    banner,
    support_named_in,
)
from hipify_build._engines import environment_fingerprint, load_engine
from hipify_build._settings.model import Settings
from hipify_build._translate.results import Mention, Mode, Translation
from hipify_build._tree.audit.switches import defined_in
from hipify_build._tree.output.folder import OutputFolder
from hipify_build._tree.plan.outline import Entry
from hipify_build._tree.plan.placing import Resolver
from hipify_build._tree.run import copied_out
from hipify_build._tree.run.record import Record, digest, parse, recipe_starts_with
from hipify_build._vocabulary.torch_names import TorchNames

_GUARD = f"""\
#if defined(__HIP__) && !defined({COMPILED_BY_US}) && !defined({PLAIN_HIP})
#error "Put hipify-cc before the compiler, or results may differ from CUDA's. To accept that, define {PLAIN_HIP}."
#endif
""".encode()


class FileResult(NamedTuple):
    """What the run needs to know of one finished file. It may come from another process."""

    record: bytes  # a serialised Record
    findings: Sequence[Diagnostic]
    first_cuda_line: int
    supplied: Sequence[str]
    macros: str
    support: Sequence[str]
    foreign_headers: list[str]  # what it includes that is not the project's
    forwarders: list[tuple[str, str]]  # the forwarding headers that it needs, with their targets
    to_follow: list[Mention]  # of files that are excluded, or in no source set
    staged: str | None = None
    diff: bytes = b""


class Worker:
    """With no tree, nothing is written or reused."""

    def __init__(self, settings: Settings, resolver: Resolver, tree: OutputFolder | None, diff: bool) -> None:
        self._settings, self._resolver, self._tree, self._diff = settings, resolver, tree, diff
        # Findings do not depend on an external engine's output, so an audit runs without one.
        self._engine = load_engine(settings) if tree or diff else None
        self._device_files = frozenset[str]().union(*(each.device_files for each in settings.sets))
        engine = self._engine.fingerprint if self._engine else ""
        recipe = (own_code(), environment_fingerprint(), engine, settings.options) if tree else ()
        self.recipe = digest(encode(repr((recipe, settings.hand_written_in_place, settings.build_folder))))

    def is_new(self, entry: Entry) -> bool:
        """Whether the file is sure to need translating."""
        return not self._tree or not recipe_starts_with(self._tree.records.get(entry.output or "", b""), self.recipe)

    def prepare(self) -> None:
        """Load the rules and tables now, so that forked processes share them."""
        from hipify_build._translate.builtin import translate

        translate("", b"#include <x>", self._settings.options, lambda *_: None, "full", device=False)

    def run(self, entries: Sequence[Entry]) -> list[FileResult]:
        done: dict[Entry, FileResult] = {}
        fresh: dict[Entry, tuple[bytes, str, Translation]] = {}
        for entry in entries:
            data = narrow(read_bytes(absolute(self._settings.root, entry.input), entry.input), entry.input)
            how = (entry.input, self._mode(entry), entry.native_warp, self._is_device(entry))
            recipe = self.recipe + digest(encode(repr(how)), data)
            if reused := self._reuse(entry, recipe):
                done[entry] = reused
            else:
                fresh[entry] = (data, recipe, self._translate(entry, data))
        external = {entry.input: result for entry, (_, _, result) in fresh.items() if self._is_external(entry)}
        bodies = self._engine.translate(external) if self._engine and external else {}
        for entry, (data, recipe, result) in fresh.items():
            done[entry] = self._finish(entry, data, recipe, result._replace(body=bodies.get(entry.input, result.body)))
        return [done[entry] for entry in entries]

    def _mode(self, entry: Entry) -> Mode:
        if entry.action in ("copy", "replace"):
            return "copy"
        return "external" if self._settings.engine != "builtin" else "reached" if entry.reached else "full"

    def _is_external(self, entry: Entry) -> bool:
        return self._mode(entry) == "external" and entry.action == "translate"

    def _is_device(self, entry: Entry) -> bool:
        return entry.input.lower().endswith(".cu") or entry.source in self._device_files

    def _respell(self, entry: Entry, name: str, angled: bool) -> str | None:
        resolution = self._resolver.resolve(entry, name, angled)
        return resolution.spelling if resolution else None

    def _reuse(self, entry: Entry, recipe: str) -> FileResult | None:
        if not self._tree or not entry.output or self._diff:
            return None
        stored = self._tree.records.get(entry.output, b"")
        if not recipe_starts_with(stored, recipe):
            return None
        record = parse(stored, entry.input)
        if any(self._respell(entry, each.name, each.angled) != each.spelling for each in record.mentions):
            return None
        if digest(self._tree.read(entry.output) or b"") != record.output_digest:
            return None
        return self._result(entry, record, stored)

    def _result(self, entry: Entry, record: Record, stored: bytes) -> FileResult:
        """Includes are sorted here, where they are resolved already, so that the main process need not resolve them."""
        result = FileResult(
            stored, record.findings, record.first_cuda_line, record.supplied, record.macros, record.support, [], [], []
        )
        for mention in record.mentions:
            if mention.spelling and (resolution := self._resolver.resolve(entry, mention.name, mention.angled)):
                target = resolution.target
                if target.output and resolution.forwarder:
                    result.forwarders.append((resolution.forwarder, target.output))
                if target.reached or resolution.also or not target.output:
                    result.to_follow.append(mention)
            elif mention.live:
                result.foreign_headers.append(mention.name)
        return result

    def _translate(self, entry: Entry, data: bytes) -> Translation:
        from hipify_build._translate.builtin import translate  # a run with nothing to do never loads the rules

        def respell(name: str, angled: bool) -> str | None:
            return self._respell(entry, name, angled)

        options = self._settings.options._replace(native_warp=entry.native_warp)
        text = data.removeprefix(codecs.BOM_UTF8)
        if entry.action != "translate" and (own := copied_out.as_own(text, entry.source)) is not None:
            return translate(entry.input, own, options, respell, "copy", device=False)
        if text.startswith(BANNER_START):  # our own output, which translating again must not change
            result = translate(entry.input, text.partition(b"\n")[2], options, respell, "copy", device=False)
            return result._replace(preamble=b"")
        return translate(
            entry.input, data, options, respell, self._mode(entry), self._is_device(entry), _find_torch_names
        )

    def _finish(self, entry: Entry, data: bytes, recipe: str, result: Translation) -> FileResult:
        staged, written, diff = None, "", b""
        if self._tree and entry.output:
            content = self._content(entry, entry.output, data, result)
            staged, written = self._tree.stage(entry.output, content), digest(content)
        if self._diff and entry.action == "translate":
            from hipify_build._tree.output.diff import unified  # difflib is slow to import

            diff = unified(entry.source, entry.output or "", data.removeprefix(codecs.BOM_UTF8), result.body)
        support = support_named_in(result.preamble) + support_named_in(result.body)
        record = Record(
            recipe,
            written,
            result.mentions,
            result.findings,
            result.first_cuda_line,
            result.supplied,
            defined_in(data),
            support,
        )
        return self._result(entry, record, record.serialised())._replace(staged=staged, diff=diff)

    def _content(self, entry: Entry, output: str, data: bytes, result: Translation) -> bytes:
        if self._stays_in_place(entry, result):
            folder = os.path.dirname(f"{self._settings.out}/{output}")
            original = os.path.relpath(absolute(self._settings.root, entry.input), folder).replace(os.sep, "/")
            return banner(output) + encode(f'#include "{original}"\n')
        heading = banner(output) + self._marks(entry, result) + result.preamble
        if data.endswith(b"\r\n", 0, data.find(b"\n") + 1):
            heading = heading.replace(b"\n", b"\r\n")
        return (codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b"") + heading + result.body

    def _marks(self, entry: Entry, result: Translation) -> bytes:
        """Our own output, translated again, has them already, and no preamble."""
        is_unit = bool(unit_language(entry.input) or self._is_device(entry))
        if entry.action != "translate" or not result.preamble or not (is_unit or result.first_cuda_line):
            return b""
        return TRANSLATED_MARK + b"\n" + _GUARD * (is_unit and self._mode(entry) == "full")

    def _stays_in_place(self, entry: Entry, result: Translation) -> bool:
        """Whether the tree should point at the file rather than hold a copy."""
        if self._settings.hand_written_in_place and entry.action != "translate":
            return True  # a copy would defeat `#pragma once` where the build includes the original too
        is_built = entry.reached and is_built_by_cmake(self._settings, entry.source)
        return is_built and not result.first_cuda_line  # a copy would be stale once the build remakes it


def _find_torch_names() -> TorchNames | None:
    from hipify_build._engines.installed_torch_names import find_torch_names  # it brings in tempfile and pathlib

    return find_torch_names()


def is_built_by_cmake(settings: Settings, path: str) -> bool:
    """FetchContent's downloads in `_deps` do not change during a build."""
    folder = settings.build_folder
    return folder is not None and is_within(path, folder) and "/_deps/" not in path


def own_code() -> str:
    """Covers an edited or reinstalled copy of the tool, which the version number would miss."""
    parts = []
    for folder, folders, files in os.walk(package.ROOT):
        folders[:] = sorted(set(folders) - {"__pycache__", "cmake", "findings", "excludes"})
        parts += [read_bytes(f"{folder}/{file}", file) for file in sorted(files)]
    return digest(*parts)
