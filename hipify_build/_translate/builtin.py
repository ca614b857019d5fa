"""Translate one file with the built-in engine."""

import codecs
import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from posixpath import basename

from hipify_build._base.findings import Diagnostic, silenced_by
from hipify_build._base.text import decode, encode
from hipify_build._translate import identifiers, pasting
from hipify_build._translate.checks import device_calls, engine_gaps, launch_limits, literals, wave64
from hipify_build._translate.conditionals import switch_at
from hipify_build._translate.edits import edited
from hipify_build._translate.lex.directives import TESTS_HIP, Include
from hipify_build._translate.lex.source import Edit, Source
from hipify_build._translate.options import Options
from hipify_build._translate.results import Mention, Mode, Translation
from hipify_build._translate.rules import glm_and_eigen, hidden_hip, members, pytorch, runtime_headers, syntax, vectors
from hipify_build._vocabulary import cuda_names, libcu
from hipify_build._vocabulary.torch_names import FindTorchNames

# The new spelling, with its quotes, of an include that names a project file; None for any other.
Respell = Callable[[str, bool], str | None]
IsSilenced = Callable[[int, str], bool]  # of a line and a finding's code


def translate(
    path: str,
    data: bytes,
    options: Options,
    respell: Respell,
    mode: Mode,
    device: bool,
    find_torch: FindTorchNames = lambda: None,
) -> Translation:
    """`device` says that the file is a unit for the GPU compiler."""
    source = Source(path, b"" if path in options.withheld else data.removeprefix(codecs.BOM_UTF8), options)
    if options.withheld and path.endswith(("/cuda/stream", "/cuda/stream_ref")):
        source.need("libraries/libcu_stream.h")
    spellings = [(include, _spelling(include, respell)) for include in source.directives.includes]
    moved = [(include.start, include.end, encode(spelling)) for include, spelling in spellings if spelling]
    chosen, edits, first_cuda = moved, [], None
    if mode != "external" and glm_and_eigen.has_own_port(source):
        mode = "copy"
    if mode != "copy":
        identifiers.check_limits(source)
        users = _replaced_headers(source) + identifiers.user_edits(source)
        foreign = [include for include, spelling in spellings if not spelling]
        _translate_headers(source, foreign)
        if mode != "external":
            source.edits += pytorch.edits(source, foreign, find_torch)
        if options.hides_hip:
            hidden_hip.hide(source)
        pasting.translate(source, can_define=mode != "external")
        identifiers.apply_vocabulary(source)
        literals.check(source)
        launch_limits.check(source)
        device_calls.check(source)
        syntax.check(source)
        members.check(source)
        first_cuda = _first_live_cuda(source)
        if mode == "external":
            engine_gaps.revise_findings(source)
        if mode == "reached" and first_cuda is None and not options.hides_hip and TESTS_HIP.search(source.code):
            mode, source.findings = "copy", []
        else:
            chosen = users + moved + (glm_and_eigen.glm_edits(source, foreign) if mode != "external" else [])
            edits = (source.edits if mode != "external" else []) + identifiers.word_edits(source)
    body, is_silenced = edited(source, edits, chosen), cache(partial(_is_silenced, source))
    findings = sorted({found for found in source.findings if not is_silenced(found.line, found.code)})
    own_headers = mode in ("full", "reached")
    return Translation(
        _preamble(source, own_headers, device),
        body + wave64.ending(source, chosen + edits) if own_headers else body,
        [_mention(source, include, spelling, is_silenced) for include, spelling in spellings],
        [_with_its_switch(source, found) for found in findings],
        0 if first_cuda is None else source.position(first_cuda)[0],
        _supplied(source),
    )


def _spelling(include: Include, respell: Respell) -> str | None:
    """`#include_next` is how a project's own cuda_runtime.h reaches the toolkit's."""
    if include.kind == "include_next" and cuda_names.toolkit_header(include.name) is not None:
        return None
    return respell(include.name, include.angled)


def _supplied(source: Source) -> tuple[str, ...]:
    macros = source.directives.defined_here & cuda_names.unsupported()
    return tuple(sorted(map(decode, source.supplied | (macros and macros & source.directives.live_macros))))


def _replaced_headers(source: Source) -> list[Edit]:
    replacements, edits = dict(source.options.headers), []
    for include in source.directives.includes if replacements else ():
        if (new := replacements.get(include.name)) is not None:
            spelling = new if new.startswith(("<", '"')) else f"<{new}>" if include.angled else f'"{new}"'
            edits.append((include.start, include.end, encode(spelling if new else "<stddef.h>")))
    return edits


def _translate_headers(source: Source, includes: Iterable[Include]) -> None:
    replaced = dict(source.options.headers)
    probed = {include.name for include in source.directives.includes if include.kind == "has_include"}
    for include in includes:
        is_kept = include.name in replaced or libcu.is_left_to(source.options.libcu, include.name)
        header = None if is_kept else cuda_names.toolkit_header(include.name)
        if include.name == "nv/target":
            source.define("HIPIFY_PRESENTED_ARCH", str(source.options.cuda_arch))
        if header:
            vectors.precede(source, include, header)
            header = runtime_headers.header_for(source, include, header)
            source.replace(include.start, include.end, encode(f"<{header}>"))
            if include.kind == "include_next" and (line := source.directives.at(include.start)):
                source.replace(line.start, include.start, b"#include ")  # ours may come earlier on the path
        elif header is not None and include.name not in probed:
            remedy = "guard it with #ifndef USE_ROCM, replace it with `headers`, or exclude the file"
            remedy += f"; {libcu.EXTRA}" * include.name.startswith(libcu.FOLDERS)
            source.report("unsupported-header", include.start, f"ROCm has no equivalent of {include.name}; {remedy}")


def _first_live_cuda(source: Source) -> int | None:
    """Tests of macros do not count: a header that serves both vendors is full of them."""
    first_edit = next(filter(source.directives.is_compiled, sorted(edit[0] for edit in source.edits)), None)
    return min((start for start in (first_edit, source.first_bridged) if start is not None), default=None)


def _mention(source: Source, include: Include, spelling: str | None, is_silenced: IsSilenced) -> Mention:
    line, column = source.position(include.start)
    live = include.kind != "has_include" and source.directives.is_live(include.start)
    return Mention(include.name, include.angled, spelling, live, line, column, is_silenced(line, "includes-excluded"))


def _with_its_switch(source: Source, found: Diagnostic) -> Diagnostic:
    switch = switch_at(source, source.offset(found.line, found.column))
    return found._replace(only_if=switch) if switch else found


def _is_silenced(source: Source, line: int, code: str) -> bool:
    """By a comment on that line, or one that stands alone on the line above."""
    if not source.once(_has_comment_for_us):
        return False
    text = source.line_text(line)
    if b"hipify:" not in text:
        text = source.line_text(line - 1).lstrip()
        if b"hipify:" not in text or not text.startswith((b"//", b"/*")):
            return False
    return silenced_by(text.decode("latin-1"), code)


def _has_comment_for_us(source: Source) -> bool:
    return b"hipify:" in source.data


def _preamble(source: Source, own_headers: bool, device: bool) -> bytes:
    macros = {"USE_ROCM": "1"} if b"USE_ROCM" in source.code else {}
    for definition in source.options.defines:
        name, equals, value = definition.partition("=")
        macros[name] = value if equals else "1"
    headers = []
    if own_headers:
        macros = source.macros | macros
        needed = ["runtime/prelude.h"] * device + sorted(source.support_headers, key=_place_in_preamble)
        headers = [f"hipify/{name}" for name in needed]
    elif device:
        headers = ["hip/hip_runtime.h"]
    lines = [f"#ifndef {name}\n#define {name} {value}\n#endif\n" for name, value in sorted(macros.items())]
    lines += [f"#include <{header}>\n" for header in dict.fromkeys(headers)]
    lines += [f"#undef {name}\n#define {name} {name}_own\n" for name in sorted(source.overridden) if own_headers]
    return encode("".join(lines)) + b'#line 1 "%b"\n' % _escaped(source.path)


def _place_in_preamble(header: str) -> tuple[bool, str, str]:
    return header not in vectors.FIRST_HEADERS, basename(header), header


def _escaped(path: str) -> bytes:
    # A second question mark could start a trigraph.
    special = rb'["\\\x00-\x1f\x7f]|(?<=\?)\?' if path.isprintable() else rb'["\\]|[^ -~]|(?<=\?)\?'
    return re.sub(special, lambda found: b"\\%03o" % found[0][0], encode(path))
