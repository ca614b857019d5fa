"""The last step of `cmake --install` on ROCm: the project's rules have copied files that were written for CUDA."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence

from hipify_build._base.errors import HipifyError
from hipify_build._base.paths import absolute, from_root
from hipify_build._base.patterns import deferred
from hipify_build._base.suffixes import HEADERS
from hipify_build._base.text import encode, read_bytes
from hipify_build._base.tree_names import BANNER_START, PLAIN_HIP, TRANSLATED_MARK, banner, support_named_in
from hipify_build._frontends.cmake.files import write_file
from hipify_build._settings.model import Settings
from hipify_build._support.headers import reached_from
from hipify_build._tree.output.folder import opened
from hipify_build._tree.plan.outline import Entry
from hipify_build._tree.plan.placing import Resolution, Resolver
from hipify_build._tree.plan.planner import make_plan
from hipify_build._tree.run.worker import Worker

_HEADING = deferred(rb'Edits here are overwritten[^\n]*\n(.*?)#line 1 "[^\n]*\n', re.DOTALL)
_GUARD = deferred(rb"#if .*%b.*\n#error .*\n#endif.*\n" % PLAIN_HIP.encode())
_SUPPORT_INCLUDE = deferred(rb"(#\s*include\s*)<(hipify/[^>\n]+)>")
_FINDS_CUDA = deferred(
    rb"(?i)\b(?:find_dependency|find_package|enable_language)\s*\(\s*CUDA(?:Toolkit)?(?:\s[^()]*)?\)"
)
_PLATFORM = b"#ifndef __HIP_PLATFORM_AMD__\n#define __HIP_PLATFORM_AMD__ 1\n#endif\n"


def adapt(builds: Sequence[Settings], installed: Sequence[str]) -> list[str]:
    """Returns the files added."""
    for path in installed:
        if path.lower().endswith("config.cmake") and _FINDS_CUDA.search(text := read_bytes(path, path)):
            write_file(path, _FINDS_CUDA.sub(b"set(CUDAToolkit_FOUND TRUE)", text))
    headers = [path for path in installed if path.lower().endswith((*HEADERS, ".cu")) and os.path.isfile(path)]
    translated = dict(_translations(builds, headers)) if builds and headers else {}
    if not translated:
        return []
    # Beside the library's own headers, and named by relative paths: that needs no include folder, and two
    # libraries in one prefix keep their own versions.
    top = os.path.dirname(min(translated, key=lambda path: (path.count("/"), path)))
    wanted = (name for text in translated.values() for name in support_named_in(text))
    support = {f"{top}/{name}": banner(name) + text for name, text in reached_from(wanted).items()}
    for path in support:
        if os.path.exists(path) and not read_bytes(path, path).startswith(BANNER_START):
            raise HipifyError(f"{path} is in the way of a support header. Move it, or install elsewhere.")
    for path, text in (translated | support).items():
        write_file(path, _with_relative_includes(text, os.path.relpath(top, os.path.dirname(path))))
    print(f"-- Translated {len(translated)} of the installed headers for ROCm", file=sys.stderr)
    return [*support]


class _InstalledResolver(Resolver):
    """Installed headers keep their names and folders, so their includes stay as written."""

    def resolve(self, includer: Entry, name: str, angled: bool) -> Resolution | None:
        found = super().resolve(includer, name, angled)
        return found and Resolution(found.target, f"<{name}>" if angled else f'"{name}"')


class _Translator:
    def __init__(self, settings: Settings) -> None:
        self._settings, plan = settings._replace(build_folder=None), make_plan(settings)
        self._resolver = _InstalledResolver(settings, plan)
        self._by_name: dict[str, list[Entry]] = {}
        for entry in plan.entries.values():
            self._by_name.setdefault(os.path.basename(entry.source), []).append(entry)

    def original_of(self, path: str) -> Entry | None:
        """The project's file that was copied here. Its exclusion, counterpart and warp setting then apply."""
        data, parts = read_bytes(path, path), path.split("/")
        includers = [Entry("", "translate", "", owner) for owner in range(len(self._settings.sets))]
        names = ["/".join(parts[start:]) for start in range(1, len(parts))]
        found = (self._resolver.resolve(includer, name, False) for name in names for includer in includers)
        for entry in (*self._by_name.get(parts[-1], ()), *(each.target for each in found if each)):
            source = absolute(self._settings.root, entry.source)
            if source != path and os.path.isfile(source) and read_bytes(source, entry.source) == data:
                return entry
        return None

    def as_it_lies(self, path: str) -> Entry | None:
        itself = Entry(from_root(self._settings.root, path), "translate", None, len(self._settings.sets) - 1)
        found = self._resolver.resolve(itself, os.path.basename(itself.source), False)
        return found.target if found else None

    def translate(self, entries: dict[str, Entry]) -> Iterator[tuple[str, bytes]]:
        kept = {path: entry for path, entry in entries.items() if entry.output}
        with tempfile.TemporaryDirectory() as scratch, opened(scratch) as tree:
            unique = [*dict.fromkeys(kept.values())]
            results = Worker(self._settings, self._resolver, tree, diff=False).run(unique)
            staged = {entry: f"{scratch}/{result.staged}" for entry, result in zip(unique, results, strict=True)}
            for path, entry in kept.items():
                if text := _without_line_mark(read_bytes(staged[entry], path), path):
                    yield path, text


def _translations(builds: Sequence[Settings], headers: list[str]) -> Iterator[tuple[str, bytes]]:
    translators = [*map(_Translator, builds)]
    chosen: dict[_Translator, dict[str, Entry]] = {translator: {} for translator in translators}
    for path in headers:
        originals = ((each, entry) for each in translators if (entry := each.original_of(path)))
        translator, entry = next(originals, None) or (translators[0], translators[0].as_it_lies(path))
        if entry and not read_bytes(path, path).startswith(BANNER_START):
            chosen[translator][path] = entry
    for translator, entries in chosen.items():
        yield from translator.translate(entries)


def _without_line_mark(text: bytes, path: str) -> bytes | None:
    """It names a source that the consumer does not have. None if translation changed nothing else."""
    heading = _HEADING.search(text)
    preamble, body = (heading[1], text[heading.end() :]) if heading else (b"", text)
    preamble = preamble.split(b"\n", 1)[1] if preamble.startswith(TRANSLATED_MARK) else preamble
    preamble = _GUARD.sub(b"", preamble)  # a consumer compiles it as any other HIP
    if not preamble and read_bytes(path, path).removeprefix(b"\xef\xbb\xbf") == body:
        return None
    return banner(os.path.basename(path)) + _PLATFORM + preamble + body


def _with_relative_includes(text: bytes, top: str) -> bytes:
    prefix = b"" if top == "." else encode(f"{top}/")
    return _SUPPORT_INCLUDE.sub(lambda found: b'%b"%b%b"' % (found[1], prefix, found[2]), text)
