"""A module's text, cut into functions. What no pass rewrites comes out as it went in."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hipify_build._base import package
from hipify_build._base.patterns import deferred
from hipify_build._base.tree_names import SUPPORT

NAME = r'(?:[-\w$.]+|"[^"\n]*")'  # after its % or @
_DEFINED_NAME = deferred(rf"@({NAME})\(")
_NAMED_TYPE = deferred(rf"(?m)^(%{NAME}) = type (.*)")
_ROCPRIM = deferred(r"_ZZ*NK?(?:7rocprim|6hipcub)")
_AFTER_LOCALS = deferred(r"(?m)^(?=  (?!\S+ = alloca ))")
_ESCAPE = deferred(r"\\([0-9A-F]{2})")
_ROCM_HEADER = deferred(r"/include/(?:hip|hipcub|rocprim|thrust|c\+\+)/|/lib/clang/")
_NUMBERED = deferred(r"\n(?:attributes )?([#!]\d+) = (.*)")
_DECLARED = deferred(rf"\ndeclare [^@\n]*@({NAME})\(")
_DEBUG_NODE = deferred(r"!dbg (!\d+)")


class IrError(Exception):
    """What the stage cannot read, or cannot make right. `line` is the IR that it is about."""

    def __init__(self, message: str, line: str = "") -> None:
        super().__init__(message)
        self.line = line


@dataclass(eq=False)
class Function:
    name: str
    header: str  # from `define` to the opening brace
    body: str  # whole lines

    def run_first(self, lines: list[str]) -> None:
        """Put instructions at its start, after the locals."""
        self.body = _AFTER_LOCALS.sub(lambda _: "".join(f"  {line}\n" for line in lines), self.body, count=1)

    @property
    def is_kernel(self) -> bool:
        return " amdgpu_kernel " in self.header

    @property
    def signature(self) -> tuple[str, str]:
        """What stands before its name, and from the bracket after it."""
        before, _, after = self.header.partition(f"@{self.name}")
        return before, after

    @property
    def is_rocprim(self) -> bool:
        return bool(_ROCPRIM.match(self.name))

    @property
    def is_device_library(self) -> bool:
        """ROCm's own, which was written for clang and for wavefronts."""
        return self.name.startswith(("__ocml", "__ockl"))


class _Index:
    """What stands outside the functions, so that looking one thing up does not read it all."""

    def __init__(self, parts: Iterable[str]) -> None:
        self.numbered: dict[str, str] = {}  # attribute groups and metadata, by #N and !N
        self.declared: set[str] = set()
        self.last_node = 0
        for part in parts:
            self.add(part)

    def add(self, part: str) -> None:
        self.numbered |= (found := dict(_NUMBERED.findall(f"\n{part}")))
        self.declared.update(_DECLARED.findall(f"\n{part}"))
        self.last_node = max([self.last_node, *(int(name[1:]) for name in found if name[0] == "!")])


class Module:
    def __init__(self, text: str) -> None:
        self.load(text)

    def load(self, text: str) -> None:
        self._parts: list[str | Function] = []
        position = 0
        while (start := text.find("\ndefine ", position) + 1) > 0:
            opening, closing = text.find("\n", start), text.find("\n}\n", start)
            header = text[start:opening]
            if closing < 0 or not header.endswith("{") or not (name := _DEFINED_NAME.search(header)):
                raise IrError(f"cannot read this function of clang's IR: {header[:200]}")
            self._parts += [text[position:start], Function(name[1], header, text[opening + 1 : closing + 1])]
            position = closing + 2
        self._parts.append(text[position:])
        self.functions = {part.name: part for part in self._parts if isinstance(part, Function)}
        self._index: _Index | None = None
        self.named_types = {name: kind for part in self._parts[:1] for name, kind in _NAMED_TYPE.findall(str(part))}

    def text(self) -> str:
        return "".join(part if isinstance(part, str) else f"{part.header}\n{part.body}}}" for part in self._parts)

    def outside_functions(self) -> Iterator[str]:
        return (part for part in self._parts if isinstance(part, str))

    def search(self, pattern: str) -> re.Match[str] | None:
        """Among types, globals, declarations, attributes and metadata. ^ and $ match at each line."""
        return next(filter(None, map(re.compile(pattern, re.MULTILINE).search, self.outside_functions())), None)

    def substitute(self, pattern: str, replacement: str) -> None:
        """In the same lines that `search` reads."""
        compiled = re.compile(pattern, re.MULTILINE)
        self._parts = [compiled.sub(replacement, part) if isinstance(part, str) else part for part in self._parts]
        self._index = None

    def append(self, lines: str) -> None:
        self._indexed().add(lines)
        self._parts.append(f"{lines}\n")

    def numbered(self, name: str) -> str:
        """The text of an attribute group or a node of metadata, by its #N or !N."""
        return self._indexed().numbered.get(name, "")

    def declares(self, name: str) -> bool:
        return name in self._indexed().declared

    def _indexed(self) -> _Index:
        self._index = self._index or _Index(self.outside_functions())
        return self._index

    def add(self, function: Function) -> Function:
        self._parts += ["\n", function, "\n"]
        self.functions[function.name] = function
        return function

    def remove(self, function: Function) -> None:
        self._parts.remove(self.functions.pop(function.name))

    def declare(self, result: str, name: str, parameters: str) -> str:
        """Returns the start of a call."""
        if not self.declares(name):
            self.append(f"declare {result} @{name}({parameters})")
        return f"call {result} @{name}"

    def attributes(self, function: Function) -> str:
        group = re.search(r" (#\d+)", function.header)
        return self.numbered(group[1])[1:-1] if group else function.header.rpartition(")")[2]

    def always_inline(self, function: Function) -> None:
        attributes = re.sub(r"\b(?:noinline|optnone)\b", "", self.attributes(function))
        function.header = re.sub(r" #\d+", lambda _: f" alwaysinline {attributes}", function.header, count=1)

    def target_of(self, function: Function) -> str:
        """The attributes that a new function needs, to be compiled for the same GPU."""
        return " ".join(re.findall(r'"target-\w+"="[^"]*"', self.attributes(function)))

    def new_metadata(self, text: str) -> str:
        """`text` may refer to its own node as !self."""
        name = f"!{self._indexed().last_node + 1}"
        self.append(f"{name} = {text.replace('!self', name)}")
        return name

    def place_of(self, line: str) -> tuple[str, int] | None:
        """The user's file and line for an instruction or a header, if it was compiled with line numbers."""
        found = _DEBUG_NODE.search(line)
        places, node = [], found[1] if found else ""
        while node:
            fields, scope = self.numbered(node), node
            while scope and not (file := _field(self.numbered(scope), "file")):
                scope = _field(self.numbered(scope), "scope")
            if scope and (name := re.search(r'filename: "(.*?)"', self.numbered(file))):
                path = (
                    _ESCAPE.sub(lambda code: chr(int(code[1], 16)), name[1]).encode("latin-1").decode(errors="replace")
                )
                places.append((path, int(_field(fields, "line") or 0)))
            node = _field(fields, "inlinedAt")
        users = [place for place in places if place[1] and not _is_library_header(place[0])]
        return next(iter(users or places), None)


def _is_library_header(path: str) -> bool:
    support = path.rpartition(f"{SUPPORT}/")[2]
    return os.path.isfile(f"{package.INCLUDE}/{SUPPORT}/{support}") or bool(_ROCM_HEADER.search(path))


def _field(node: str, name: str) -> str:
    found = re.search(rf"\b{name}: (!?\d+)", node)
    return found[1] if found else ""
