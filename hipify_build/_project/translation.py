"""Translate one file, or take the result from the cache."""

import json
from typing import NamedTuple

from hipify_build._base.cache import Cache, digest, tool_fingerprint
from hipify_build._base.findings import Diagnostic
from hipify_build._base.patterns import deferred
from hipify_build._engines import environment_fingerprint, load_engine
from hipify_build._settings.model import Settings
from hipify_build._translate.options import Options
from hipify_build._translate.results import Mention, Mode
from hipify_build._vocabulary import cuda_names
from hipify_build._vocabulary.torch_names import TorchNames

_OPENMP = deferred(rb"pragma[ \t(\"]+omp\b|\bomp\.h|_OPENMP")
_NAMED_FIRST_LINE = deferred(rb'#line 1 ".*"\n\Z')


class Request(NamedTuple):
    path: str
    mode: Mode
    is_device_unit: bool
    options: Options
    spellings: tuple[tuple[tuple[str, bool], str], ...] = ()  # of includes, by their name and whether it is angled


class Translated(NamedTuple):
    preamble: bytes
    body: bytes
    mentions: list[Mention]
    toolkit_headers: list[str]  # those of the mentioned names that CUDA has
    findings: list[Diagnostic]
    supplied: list[str]  # names that HIP lacks, and that this file defines for ROCm
    uses_openmp: bool

    @property
    def text(self) -> bytes:
        return self.preamble + b"#line 1\n" + self.body if self.preamble else self.body


class Translator:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        self._cache = cache
        self._engine = load_engine(settings)
        self._recipe = digest(tool_fingerprint(), environment_fingerprint(), self._engine and self._engine.fingerprint)

    def translate(self, request: Request, data: bytes) -> Translated:
        entry = self._cache.get(digest(self._recipe, request, data), lambda: self._entry(request, data))
        heading, _, body = entry.partition(b"\n")
        preamble, mentions, toolkit_headers, findings, *facts = json.loads(heading)
        mentions, findings = [Mention(*each) for each in mentions], [Diagnostic(*each) for each in findings]
        return Translated(preamble.encode("latin-1"), body, mentions, toolkit_headers, findings, *facts)

    def _entry(self, request: Request, data: bytes) -> bytes:
        from hipify_build._translate.builtin import translate  # a warm run never loads the rules

        spellings = dict(request.spellings)

        def respell(name: str, angled: bool) -> str | None:
            return spellings.get((name, angled))

        mode: Mode = "external" if self._engine and request.mode != "copy" else request.mode
        result = translate(request.path, data, request.options, respell, mode, request.is_device_unit, _torch_names)
        if self._engine and mode == "external":
            result = result._replace(body=self._engine.translate({request.path: result})[request.path])
        heading = (
            without_line_mark(result.preamble).decode("latin-1"),
            result.mentions,
            [each.name for each in result.mentions if cuda_names.toolkit_header(each.name) is not None],
            result.findings,
            result.supplied,
            bool(_OPENMP.search(data)),
        )
        return json.dumps(heading).encode() + b"\n" + result.body


def without_line_mark(preamble: bytes) -> bytes:
    """The compiler reads the translation under the original's name, however that was spelt."""
    return _NAMED_FIRST_LINE.sub(b"", preamble)


def _torch_names() -> TorchNames | None:
    from hipify_build._engines.installed_torch_names import find_torch_names  # it brings in tempfile and pathlib

    return find_torch_names()
