"""Initialisers that only an aggregate takes. Before C++20 our vector types have constructors, so those are spelt out.

This reaches the vector types, and the aliases and plain structs of them that the same file defines.
"""

import re
from collections import Counter
from itertools import cycle, islice
from typing import NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._base.suffixes import unit_language
from hipify_build._translate.lex.declarations import FUNDAMENTAL_TYPES
from hipify_build._translate.lex.source import Source
from hipify_build._translate.lex.word_uses import words
from hipify_build._vocabulary import cuda_names

Span = tuple[int, int]

_ELEMENTS = b"char uchar short ushort int uint long ulong longlong ulonglong float double".split()
WIDTHS = {
    **{b"%b%d" % (element, width): width for element in _ELEMENTS for width in (1, 2, 3, 4)},
    **dict.fromkeys(b"cuComplex cuFloatComplex cuDoubleComplex cufftComplex cufftDoubleComplex".split(), 2),
}
_TYPEDEF = deferred(rb"typedef\s+(?P<type>\w+)\s+(?P<name>\w+)\s*;")
_USING = deferred(rb"using\s+(?P<name>\w+)\s*=\s*(?P<type>[^;]{1,200}?)\s*;")
_TEMPLATE_PARAMETER = deferred(rb"(?:class|typename)\s+(\w+)\s*[,>=]")
_PLAIN_STRUCT = deferred(
    rb"struct\s++(?:(?:__align__|alignas)\(\w+\)\s*+)?(\w*+)\s*+\{([^{}()=#:]{1,2000}+)\}\s*+(\w*)"
)
_MEMBER = deferred(rb"\s*+(?:(\w++)(?:\s++(?=[\w*])|(?=\*))|(?!))*+(\*?)[\s*]*+\w++\s*+(?:\[\s*(\d{1,3})\s*\])?\s*")
_UP_TO_BRACE = rb"(?:\s++\w++\s*+(?P<bounds>(?:\[[^\]]{0,80}+\]){0,8}+)\s*+=?|\))?\s*+\{"
_DECLARATOR = deferred(_UP_TO_BRACE)
_NEXT_DECLARATOR = deferred(rb"\s*," + _UP_TO_BRACE)
_BOUND = deferred(rb"\[([^\]]*)\]")
_DESIGNATOR = deferred(rb"\s*\.([xyzw])\s*=")
_ANY_DESIGNATOR = deferred(rb"\s*(?:\.\s*[A-Za-z_]|\[)")
_NUMBER = deferred(rb"\s*[-+]?\s*\.?\d[\w.+\-*/ ']*\s*")
_SCALAR, _UNKNOWN = b"", b"?"
_LONGEST_STATEMENT = 2000
_MOST_MEMBERS = 1000
_MOST_TYPES = 100_000


class _Shape(NamedTuple):
    leaves: tuple[bytes, ...]  # for each innermost member, the name of its vector type, _SCALAR or _UNKNOWN
    depth: int  # how many aggregates stand round the deepest of them


def complete(source: Source) -> None:
    if source.path.endswith(".c"):
        return
    shapes = _shapes(source)
    for start, name in words(source, shapes.__contains__):
        declarator = _DECLARATOR.match(source.code, start + len(name))
        while declarator and (items := _items(source, declarator.end() - 1)) is not None:
            _initialiser(source, items, shapes[name], _BOUND.findall(declarator["bounds"] or b""))
            declarator = _NEXT_DECLARATOR.match(source.code, (source.closing(declarator.end() - 1) or 0) + 1)


def _items(source: Source, offset: int) -> list[Span] | None:
    """None unless a list of values follows. One with a directive in it cannot be counted."""
    items = source.arguments(offset, b"{")
    if items:
        start, end = items[0][0], items[-1][1]
        directive = source.directives.last_before(end)
        if (directive and directive.start >= start) or b";" in source.code[
            start : min(end, start + _LONGEST_STATEMENT)
        ]:
            return None
    return items[:-1] if items and source.skip_space(items[-1][0]) == items[-1][1] else items


def _shapes(source: Source) -> dict[bytes, _Shape]:
    """Each type that holds a vector. A name with two meanings in the file is left out."""
    shapes = {name: _Shape((name,), 0) for name in WIDTHS}
    aliases = [found for pattern in (_TYPEDEF, _USING) for found in islice(pattern.finditer(source.code), _MOST_TYPES)]
    structs = [*islice(_PLAIN_STRUCT.finditer(source.code), _MOST_TYPES)]
    meanings = Counter([*(found["name"] for found in aliases), *(found[1] for found in structs)])
    meanings.update(_TEMPLATE_PARAMETER.findall(source.code) if meanings else ())
    for found in sorted(aliases + structs, key=re.Match.start):
        if found.re.groups == 2:
            names, shape = [found["name"]], shapes.get(found["type"])
        else:
            names, shape = [found[1], found[3]], _struct_shape(found[2], shapes)
        shapes |= {name: shape for name in names if shape and name and meanings[name] <= 1 and name not in WIDTHS}
    return shapes


def _struct_shape(body: bytes, shapes: dict[bytes, _Shape]) -> _Shape | None:
    leaves: list[bytes] = []
    depth = 1
    for declaration in filter(bytes.strip, body.split(b";")):
        type_name = b""
        for member in map(_MEMBER.fullmatch, declaration.split(b",")):
            type_name = (member and member[1]) or type_name
            if not member or b"static" in declaration or b"typedef" in declaration or len(leaves) > _MOST_MEMBERS:
                leaves.append(_UNKNOWN)
                break
            is_scalar = member[2] or type_name in FUNDAMENTAL_TYPES or type_name.endswith((b"size_t", b"int32_t"))
            inner = _Shape((_SCALAR,), 0) if is_scalar else shapes.get(type_name, _Shape((_UNKNOWN,), 0))
            leaves += inner.leaves * int(member[3] or 1)
            depth = max(depth, inner.depth + 1 + bool(member[3]))
    return _Shape(tuple(leaves[:_MOST_MEMBERS]), depth) if not WIDTHS.keys().isdisjoint(leaves) else None


def _initialiser(source: Source, items: list[Span], shape: _Shape, bounds: list[bytes]) -> None:
    if not items:
        return
    if bounds and source.followed_by(items[0][0], b"{"):
        for start, _ in items:
            _initialiser(source, _items(source, start) or [], shape, bounds[1:])
    elif bounds or shape.depth:
        _add_inner_braces(source, items, shape, bounds)
    elif _DESIGNATOR.match(source.code, *items[0]):
        _drop_designators(source, items)
    elif unit_language(source.path) is None and all(_NUMBER.fullmatch(source.code, *item) for item in items):
        # A hand-written unit may include this header with HIP's types, which repeat a lone value or refuse too few.
        source.replace(items[-1][1], items[-1][1], b", 0" * (WIDTHS[shape.leaves[0]] - len(items)))


def _add_inner_braces(source: Source, items: list[Span], shape: _Shape, bounds: list[bytes]) -> None:
    """A number cannot be a whole vector, and nor can any item of a list that is as long as all the members."""
    count = int(bounds[0]) if len(bounds) == 1 and bounds[0].isdigit() else 0 if bounds else 1
    members = sum(WIDTHS.get(leaf, 1) for leaf in shape.leaves)
    all_scalars = len(items) == count * members > count * len(shape.leaves)
    index = 0
    for leaf in cycle(shape.leaves):
        if index >= len(items) or leaf == _UNKNOWN or _ANY_DESIGNATOR.match(source.code, *items[index]):
            return
        is_braced, is_deep = source.followed_by(items[index][0], b"{"), shape.depth + len(bounds) > 1
        if is_braced and is_deep:
            return
        if leaf and not is_braced and (all_scalars or _NUMBER.fullmatch(source.code, *items[index])):
            group = items[index : index + WIDTHS[leaf]]
            # Bare braces would go to the first aggregate that starts here.
            opening = (cuda_names.renames().get(leaf, leaf) if is_deep else b"") + b"{"
            source.replace(source.skip_space(group[0][0]), source.skip_space(group[0][0]), opening)
            source.replace(group[-1][1], group[-1][1], b"}")
            index += len(group) - 1
        index += 1


def _drop_designators(source: Source, items: list[Span]) -> None:
    designators = [found for item in items if (found := _DESIGNATOR.match(source.code, *item))]
    places = [b"xyzw".index(found[1]) for found in designators]
    if len(designators) == len(items) and places == sorted(set(places)):
        for found, place, previous in zip(designators, places, [-1, *places], strict=False):
            source.replace(*found.span(), b" 0," * (place - previous - 1))
