"""Enough of the preprocessor to see which texts a file's own macros give an `asm` statement.

The compiler checks each of those texts against the real one, so a mistake in them cannot change a result. It cannot
check operands, which therefore come only from macros that can have no other definition.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from hipify_build._translate.lex.directives import Directive
from hipify_build._translate.lex.source import Source

Tokens = list[str]  # any run of space is one " "
Bindings = dict[str, Tokens]  # a macro's arguments, by parameter

_TOKEN = re.compile(rb'(?P<space>(?:\s|\\\r?\n|(?!))++)|R?" *+"|\w++|##|.', re.DOTALL)
_USE_TOKEN = re.compile(r"""(?:\s|\\\r?\n)+|"(?:[^"\\]|\\.)*"|\w+|.""", re.DOTALL)
_HEAD = re.compile(rb"(\w+)(?:\(([^()]*)\))?")
_CALL = re.compile(rb"\b(\w++)[\s\\]*+\(")
_DEEPEST = 12
_MOST_USES = 256
_MOST_STEPS = 200_000  # tokens read and written, for all of a file's statements


class TooComplex(Exception):
    pass


class _Definition(NamedTuple):
    name: str
    parameters: list[str] | None
    body: tuple[int, int]


class Macros:
    def __init__(self, source: Source) -> None:
        self._code, self._data, self._directives = source.code, source.data, source.directives
        self._steps = 0
        self._at: dict[Directive, _Definition] = {}
        self._by_name: dict[str, list[_Definition]] = {}
        self._calls: dict[str, list[tuple[int, int]]] = {}  # their arguments, with the parentheses
        for line in source.directives.all:
            if line.name == b"define" and (head := _HEAD.match(source.code, line.operand, line.end)):
                self._define(line, head)
        for call in _CALL.finditer(source.code):
            around, name = source.directives.at(call.start()), call[1].decode()
            is_head = around and around.operand == call.start()
            if name in self._by_name and not is_head and source.directives.is_live(call.start()):
                opening = call.end() - 1
                self._calls.setdefault(name, []).append((opening, (source.closing(opening) or opening) + 1))

    def _define(self, line: Directive, head: re.Match[bytes]) -> None:
        parameters = None if head[2] is None else _parameters(head[2].decode("latin-1"))
        self._at[line] = definition = _Definition(head[1].decode(), parameters, (head.end(), line.end))
        if self._directives.is_live(line.start):
            self._by_name.setdefault(definition.name, []).append(definition)

    def tokens(self, start: int, end: int) -> Tokens:
        self._spend(1 + (end - start) // 8)
        found = _TOKEN.finditer(self._code, start, end)
        return [" " if token["space"] else self._data[slice(*token.span())].decode("latin-1") for token in found]

    def uses(self, offset: int, choice: int) -> list[Bindings]:
        """The arguments that the file gives the macro round `offset`. Outside one, that is a single use with none."""
        return list(islice(self._uses(offset, choice, 0), _MOST_USES))

    def expand(self, tokens: Tokens, bindings: Bindings, choice: int) -> Tokens:
        """Of a macro with several definitions, `choice` picks one."""
        return self._rescan(self._substitute(tokens, bindings, choice, 0), choice, 0)

    def sure_expansion(self, use: str, in_macro: bool) -> str | None:
        """One step of it, for `NAME` or `NAME(...)`. The arguments of a use `in_macro` may be parameters."""
        tokens = [" " if not token.strip("\\ \t\r\n") else token for token in _USE_TOKEN.findall(use)]
        definitions = self._by_name.get(tokens[0], [])
        if len(definitions) != 1 or tokens[0].encode() in self._tested:
            return None
        macro, body = definitions[0], self.tokens(*definitions[0].body)
        if (macro.parameters is None) != (len(tokens) == 1) or (in_macro and {"#", "##"} & {*body}):
            return None
        return "".join(self._substitute(body, _bound(macro, _arguments(tokens, 1)[0]), 0, _DEEPEST))

    @cached_property
    def _tested(self) -> set[bytes]:
        """A macro that is defined under `#ifndef` is only a default."""
        return {word for span in self._directives.conditions for word in re.findall(rb"\w+", self._code[slice(*span)])}

    def _uses(self, offset: int, choice: int, depth: int) -> Iterator[Bindings]:
        line = self._directives.at(offset)
        if not line or not (macro := self._at.get(line)) or not macro.parameters:
            yield {}
            return
        for start, end in self._calls.get(macro.name, ()) if depth < _DEEPEST else ():
            tokens = self.tokens(start, end)
            for outer in self._uses(start, choice, depth + 1):
                arguments, _ = _arguments(self._substitute(tokens, outer, choice, 0), 0)
                yield _bound(macro, arguments)

    def _substitute(self, body: Tokens, bindings: Bindings, choice: int, depth: int) -> Tokens:
        solid = [(token, body[at - 1 : at] == [" "]) for at, token in enumerate(body) if token != " "]
        result: Tokens = []
        for at, (token, is_spaced) in enumerate(solid):
            before, after = (solid[near][0] if 0 <= near < len(solid) else "" for near in (at - 1, at + 1))
            replacement = bindings.get(token, [token])
            if token in bindings and before == "#":
                result[-1:] = ['"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", "".join(replacement)))]
            elif before == "##":
                result[-1:] = ["".join(result[-1:] + replacement[:1]), *replacement[1:]]
            elif token != "##":
                is_expanded = token in bindings and after != "##"
                result += [" "] * is_spaced + (self._rescan(replacement, choice, depth) if is_expanded else replacement)
            self._spend(1 + sum(map(len, replacement)) // 4)
        return result

    def _rescan(self, tokens: Tokens, choice: int, depth: int) -> Tokens:
        result: Tokens = []
        at = 0
        while at < len(tokens):
            definitions = self._by_name.get(tokens[at], []) if depth < _DEEPEST else []
            macro = definitions[min(choice, len(definitions) - 1)] if definitions else None
            arguments, end = _arguments(tokens, at + 1) if macro and macro.parameters is not None else ([], at + 1)
            self._spend(end - at)
            if macro and (arguments or macro.parameters is None):
                body = self._substitute(self.tokens(*macro.body), _bound(macro, arguments), choice, depth + 1)
                result += _stripped(self._rescan(body, choice, depth + 1))
            else:
                result += tokens[at:end]
            at = end
        return result

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise TooComplex


def _parameters(text: str) -> list[str]:
    return re.findall(r"\w+", text.replace("...", " __VA_ARGS__"))


def _bound(macro: _Definition, arguments: list[Tokens]) -> Bindings:
    names = macro.parameters or []
    bindings = dict(zip(names, arguments, strict=False))
    if names[-1:] == ["__VA_ARGS__"]:
        bindings["__VA_ARGS__"] = [token for rest in arguments[len(names) - 1 :] for token in (",", *rest)][1:]
    return bindings


def _arguments(tokens: Tokens, start: int) -> tuple[list[Tokens], int]:
    """Those in the parentheses at `start`, and where they end. There are none without both parentheses."""
    opening = start + (tokens[start : start + 1] == [" "])
    if tokens[opening : opening + 1] != ["("]:
        return [], start
    arguments, depth, first = [], 0, opening + 1
    for at in range(opening, len(tokens)):
        depth += (tokens[at] == "(") - (tokens[at] == ")")
        if not depth or (depth == 1 and tokens[at] == ","):
            arguments.append(_stripped(tokens[first:at]))
            first = at + 1
        if not depth:
            return arguments, first
    return [], len(tokens)


def _stripped(tokens: Tokens) -> Tokens:
    return tokens[tokens[:1] == [" "] : len(tokens) - (tokens[-1:] == [" "])]
