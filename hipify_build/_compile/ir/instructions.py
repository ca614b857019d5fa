"""One instruction of LLVM's text, read as far as the passes need."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.module import NAME, Function, IrError, Module

_START = deferred(rf"\s*(?:(%{NAME}) = )?(?:(?:tail|musttail|notail) )?(#?\w+)\s*")
_LOCAL = deferred(rf'(?<![%@])"[^"]*"|@{NAME}|(label )?(%{NAME})')
_CALLEE = deferred(rf'(?:([@%]{NAME})|\basm [a-z ]*"[^"]*", "[^"]*")\(')
_TARGET = deferred(rf"label (%{NAME})")
_METADATA = deferred(r"(?:, ![\w.]+ !\d+)+$")
_PIECE = deferred(r'"[^"]*"|[,()\[\]{}<>]')
_SCALAR = rf"void|half|bfloat|float|double|fp128|x86_fp80|i\d+|ptr(?: addrspace\(\d+\))?|%{NAME}"
_TYPE_START = deferred(rf'(?<![\w.%"(])(?:(?:{_SCALAR})(?![\w.])|[<{{\[])')
_ATTRIBUTE_WITH_ARGUMENTS = deferred(r"\b(?:range|nofpclass|syncscope)\([^()]*\)")
ANY_SPACE, SHARED, PRIVATE = "ptr", "ptr addrspace(3)", "ptr addrspace(5)"
_OPENING, _CLOSING = "([{<", ")]}>"
_CASTS = "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast"
_ARITHMETIC = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fneg fadd fsub fmul fdiv frem"
CASTS, ARITHMETIC = frozenset(_CASTS.split()), frozenset(_ARITHMETIC.split())
_LIKE_FIRST_OPERAND = ARITHMETIC | {"freeze", "load", "phi", "call", "insertelement", "insertvalue"}


class Instruction:
    """It does not change; a pass puts another in its place."""

    def __init__(self, text: str) -> None:
        if not (start := _START.match(text)):
            raise IrError(f"cannot read this line of clang's IR: {text[:200]}")
        self.text, self.result, self.opcode, self.rest = text, start[1] or "", start[2], text[start.end() :]
        called = _CALLEE.search(self.rest) if self.opcode == "call" else None
        self.callee = (called[1] or "") if called else ""  # with its @, or its % if indirect; empty for assembly
        self.targets: list[str] = _TARGET.findall(self.rest) if self.opcode in ("br", "switch") else []

    @cached_property
    def operands(self) -> list[str]:
        """Names of values. Those of types may be among them, and name no value."""
        if self.opcode == "phi":
            return [value for value, _ in self.incoming if value.startswith("%")]
        # These start with a type, which may have the same number as a value.
        rest = self.rest.partition(",")[2] if self.opcode in ("getelementptr", "load", "alloca") else self.rest
        return [] if self.is_debug else [name for label, name in _LOCAL.findall(rest) if name and not label]

    @property
    def is_debug(self) -> bool:
        return self.opcode.startswith("#") or self.callee.startswith("@llvm.dbg.")

    @cached_property
    def fields(self) -> list[str]:
        """What stands between its commas."""
        return split(_METADATA.sub("", self.rest))

    @cached_property
    def arguments(self) -> list[str]:
        """Of a call, each with its type."""
        found = _CALLEE.search(self.rest)
        return split(bracketed(self.rest, found.end() - 1)[1:-1]) if found else []

    @cached_property
    def incoming(self) -> list[tuple[str, str]]:
        """A phi's values, each with the block that it comes from."""
        first = self.fields[0]
        entries = [first[first.index(kind := leading_type(first)) + len(kind) :], *self.fields[1:]]
        return [(value, label) for value, label in (split(entry.strip()[1:-1]) for entry in entries)]

    @property
    def pointer(self) -> str:
        """What it reads or writes, with its type."""
        return self.fields[self.opcode in ("load", "store")]

    @property
    def space(self) -> str:
        """The type of that pointer."""
        return leading_type(self.pointer)

    @property
    def debug_location(self) -> str:
        found = re.search(r", !dbg !\d+", self.rest)
        return found[0] if found else ""

    def renamed(self, names: Mapping[str, str]) -> "Instruction":
        """With other operands or targets."""
        rest = _LOCAL.sub(
            lambda found: (found[1] or "") + names.get(found[2], found[2]) if found[2] else found[0], self.rest
        )
        return Instruction(self.text.removesuffix(self.rest) + rest)

    def with_incoming(self, incoming: list[tuple[str, str]]) -> "Instruction":
        return phi(self.result, leading_type(self.rest), incoming)

    def result_type(self, module: Module) -> str:
        opcode, fields = self.opcode, self.fields
        if opcode in _LIKE_FIRST_OPERAND:
            return leading_type(self.rest)
        if opcode in CASTS:
            return leading_type(fields[0].rpartition(" to ")[2])
        if opcode in ("select", "atomicrmw"):
            return leading_type(fields[1])
        if opcode == "cmpxchg":
            return f"{{ {leading_type(fields[1])}, i1 }}"
        if opcode in ("icmp", "fcmp"):
            return _as_wide_as(leading_type(fields[0]), "i1")
        if opcode == "getelementptr":
            types = [*map(leading_type, fields[1:])]
            return _as_wide_as(next((each for each in types if each.startswith("<")), ""), _element(types[0]))
        if opcode == "extractelement":
            return _element(leading_type(fields[0]))
        if opcode == "shufflevector":
            return _as_wide_as(leading_type(fields[2]), _element(leading_type(fields[0])))
        if opcode == "extractvalue":
            kind = leading_type(fields[0])
            for index in map(int, fields[1:]):
                parts = members(kind, module)
                kind = parts[index % len(parts)]
            return kind
        if opcode == "alloca":
            return PRIVATE
        raise IrError(f"cannot tell the type of this line of clang's IR: {self.text[:200]}", self.text)


def phi(result: str, kind: str, incoming: list[tuple[str, str]]) -> Instruction:
    return Instruction(f"  {result} = phi {kind} " + ", ".join(f"[ {value}, {label} ]" for value, label in incoming))


def split(text: str) -> list[str]:
    """At the commas that are outside brackets and quotes."""
    parts, start, depth = [], 0, 0
    for piece in _PIECE.finditer(text):
        depth += (piece[0] in _OPENING) - (piece[0] in _CLOSING)
        if piece[0] == "," and not depth:
            parts.append(text[start : piece.start()].strip())
            start = piece.end()
    return [*parts, text[start:].strip()] if text.strip() else []


def bracketed(text: str, opening: int) -> str:
    depth = 0
    for piece in _PIECE.finditer(text, opening):
        if not (depth := depth + (piece[0] in _OPENING) - (piece[0] in _CLOSING)):
            return text[opening : piece.end()]
    raise IrError(f"a bracket is not closed in this line of clang's IR: {text[:200]}")


def leading_type(text: str) -> str:
    """The first type in it, after any flags and attributes."""
    text = _ATTRIBUTE_WITH_ARGUMENTS.sub("", text)
    if not (found := _TYPE_START.search(text)):
        raise IrError(f"cannot find a type in this part of clang's IR: {text[:200]}")
    return bracketed(text, found.start()) if found[0] in _OPENING else found[0]


def parameters_of(function: Function) -> list[str]:
    """Each with its type."""
    return [each for each in split(bracketed(function.signature[1], 0)[1:-1]) if each != "..."]


def value_in(field: str) -> str:
    """The name or number at the end of a typed value."""
    return field.rpartition(" ")[2]


def members(kind: str, module: Module) -> list[str]:
    """The types within a struct, or the one within an array. None within any other type."""
    if kind.startswith("%"):
        kind = module.named_types.get(kind, "")
    if kind.startswith("["):
        return [kind[1:-1].partition(" x ")[2]]
    return split(kind[kind.index("{") + 1 : kind.rindex("}")]) if kind.startswith(("{", "<{")) else []


def read_lines(body: str) -> Iterator[str]:
    """A switch takes several."""
    lines = iter(body.split("\n"))
    for line in filter(None, lines):
        while line.startswith("  switch ") and "]" not in line:
            line += next(lines, "]")
        yield line


def _element(kind: str) -> str:
    return kind[1:-1].partition(" x ")[2] if kind.startswith("<") else kind


def _as_wide_as(kind: str, element: str) -> str:
    return f"{kind.partition(' x ')[0]} x {element}>" if kind.startswith("<") else element
