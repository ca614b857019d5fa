"""Ask the compiler which findings lie in a branch that it takes, and in a function that it makes code for."""

import os
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from hipify_build._base.findings import Diagnostic
from hipify_build._base.patterns import deferred
from hipify_build._base.text import encode
from hipify_build._compile import depfiles
from hipify_build._compile import unit as clang_unit
from hipify_build._compile.workspace import StepError, Workspace
from hipify_build._frontends.nvcc.source_unit import Unit
from hipify_build._translate.lex.source import Source
from hipify_build._translate.options import Options

_ALL_ERRORS = ("-ferror-limit=0", "-Wno-fatal-errors", "-fno-caret-diagnostics")
_FRESH_IR = ("-S", "-emit-llvm", "-gline-tables-only", "-Xclang", "-disable-llvm-passes")
_MARK = deferred(rb"hipify-reached (\d+)")
_CONDITIONAL = deferred(rb"if|el|endif")
_ENDS_A_FUNCTIONS_HEAD = deferred(rb"\)[\s&]*+(?:(?:const|noexcept|override|final)\b[\s&]*+|(?!))*+(?:->[^()]*+)?\Z")
_ENDS_ANOTHER_HEAD = deferred(rb"\b(?:namespace|struct|class|union|enum)\b[^<>,]*+\Z")
_MAY_GO_UNUSED = deferred(rb"\b(?:template|static|constexpr|struct|class)\b|(?i:inline)")
_LONGEST_HEAD = 2000
_FILE = deferred(rb'(?m)^!(\d+) = !DIFile\(filename: "([^"]*)"')
_FUNCTION = deferred(rb"(?m)^!\d+ = distinct !DISubprogram\(.*?\bfile: !(\d+),.*?\bscopeLine: (\d+)")
_ESCAPE = deferred(rb"\\([0-9A-F]{2})")


class _File:
    """A translation, whose lines are the original's."""

    def __init__(self, path: str, body: bytes) -> None:
        self.source = Source(path, body, Options())
        self._conditionals = [line for line in self.source.directives.all if _CONDITIONAL.match(line.name)]

    def branch_start(self, line: int) -> int:
        """An offset that the preprocessor passes just if it reads the line; 0 if it always does."""
        offset = self.source.offset(line, 1)
        if chain := self.source.directives.chain_at(self.source.skip_space(offset)):
            offset = min(offset, chain[0].start)
        index = bisect_left(self._conditionals, offset, key=lambda each: each.end)
        return self._conditionals[index - 1].end if index else 0

    def optional_function(self, line: int) -> range | None:
        """The lines of the body round this one, if the compiler makes code for it only where it is used."""
        index = bisect_left(self._optional_functions, line, key=lambda lines: lines[-1])
        return next((lines for lines in self._optional_functions[index : index + 1] if line in lines), None)

    @cached_property
    def _optional_functions(self) -> list[range]:
        is_renumbered = any(line.name == b"line" or line.name.isdigit() for line in self.source.directives.all)
        return [] if is_renumbered else [*self._bodies()]

    def _bodies(self) -> Iterator[range]:
        source, code, position, optional_until = self.source, self.source.code, 0, 0
        while (opening := code.find(b"{", position)) >= 0:
            head = code[max(position, opening - _LONGEST_HEAD) : opening].rpartition(b";")[2].rpartition(b"}")[2]
            position = opening + 1
            if source.directives.contains(opening) or not (closing := source.closing(opening)):
                continue
            if _MAY_GO_UNUSED.search(head):
                optional_until = max(optional_until, closing)
            if _ENDS_A_FUNCTIONS_HEAD.search(head) and not _ENDS_ANOTHER_HEAD.search(head):
                position = closing
                if closing <= optional_until:
                    yield range(source.position(opening)[0], source.position(closing)[0] + 1)


def reached(unit: Unit, findings: Sequence[Diagnostic], scratch: Workspace, compiles: bool) -> list[Diagnostic]:
    """It costs nothing for a finding that lies under no `#if`, and in no template or inline function."""
    translations, earlier = unit.sources.translations, scratch.messages
    files = {path: _File(path, translations[path].body) for path in {each.file for each in findings} & {*translations}}
    try:
        findings = _in_taken_branches(unit, findings, files, scratch)
        return _in_used_functions(unit, findings, files, scratch) if compiles else findings
    finally:
        scratch.messages = earlier


def _in_taken_branches(
    unit: Unit, findings: Sequence[Diagnostic], files: dict[str, _File], scratch: Workspace
) -> list[Diagnostic]:
    """Each branch gets an `#error`, which no flag can silence, and which may stand among a macro's arguments."""
    branches = {each: (each.file, files[each.file].branch_start(each.line)) for each in findings if each.file in files}
    marks = dict(enumerate(sorted({branch for branch in branches.values() if branch[1]})))
    bodies = {path: bytearray(file.source.data) for path, file in files.items()}
    for number, (path, offset) in reversed(marks.items()):
        bodies[path][offset:offset] = b"\n#error hipify-reached %d" % number
    texts = {path: unit.sources.translations[path]._replace(body=bytes(body)).text for path, body in bodies.items()}
    marked = _for_asking(unit)._replace(texts=unit.sources.replacements | texts)
    for one_pass in unit.passes:
        if marks:
            scratch.messages = b""
            with suppress(StepError):
                clang_unit.run(marked, [*one_pass, *_ALL_ERRORS, "-M", "-MG", "-MF", scratch.path("rule")], scratch)
            for number in _MARK.findall(scratch.messages):
                marks.pop(int(number), None)
    skipped = {*marks.values()}
    return [each for each in findings if branches.get(each) not in skipped]


def _in_used_functions(
    unit: Unit, findings: list[Diagnostic], files: dict[str, _File], scratch: Workspace
) -> list[Diagnostic]:
    bodies = ((each, files[each.file].optional_function(each.line)) for each in findings if each.file in files)
    unused = {each: lines for each, lines in bodies if lines}
    for one_pass in unit.passes:
        if unused:
            try:
                clang_unit.front_end(
                    _for_asking(unit), [*one_pass, *_FRESH_IR, "-o", ir := scratch.path("ir")], scratch
                )
            except StepError:
                return findings
            made = {*_functions_in(ir)}
            for each, lines in [*unused.items()]:
                name = encode(os.path.basename(each.file))
                if any((name, line) in made for line in lines):
                    del unused[each]
    return [each for each in findings if each not in unused]


def _for_asking(unit: Unit) -> clang_unit.Unit:
    """A dependency file that `-Xcompiler` asked for must stay as the compile wrote it."""
    given = unit.for_clang()
    return given._replace(flags=[flag for flag in depfiles.without_flags(given.flags) if flag != "-fsyntax-only"])


def _functions_in(ir: str) -> Iterator[tuple[bytes, int]]:
    """The file's name and the line at which each starts. Flags may have changed the folders."""
    with open(ir, "rb") as file:
        text = file.read()
    paths = {number: _ESCAPE.sub(lambda byte: bytes([int(byte[1], 16)]), path) for number, path in _FILE.findall(text)}
    return ((os.path.basename(paths[number]), int(line)) for number, line in _FUNCTION.findall(text))
