"""Device code that is sound only because nvcc's host pass does not look at it."""

import re

from hipify_build._base.patterns import deferred
from hipify_build._translate.lex.functions import Function, device_functions
from hipify_build._translate.lex.source import Source

_NAME = deferred(rb"(?<!\w)(?!__)(\w++)\s*+\(")
_WORD = deferred(rb"\w++")
_NEEDS_ITS_BODY = deferred(rb"\b(?:auto|constexpr|consteval)\b")
_OWN_DEFAULT = deferred(rb"(?<=[(,])[\w\s:<>]{1,100}?[\w>][\s*&]++(\w++)\s*+=\s*+\1\b")
_HEAD = deferred(rb"__(?:device|global)__[^;{}#]*+(\{|;)?")
_LONGEST_HEAD = 1000


def check(source: Source) -> None:
    for head in _HEAD.finditer(source.code):
        if head[1] and b"=" in head[0]:
            _free_default_arguments(source, head)
    if b"__CUDA_ARCH__" in source.code:
        _skip_templates_in_host_pass(source)


def _free_default_arguments(source: Source, head: re.Match[bytes]) -> None:
    """In `int n = n`, nvcc takes the second for the name outside, and clang for the parameter."""
    for found in _OWN_DEFAULT.finditer(source.code, *head.span()):
        name, rest = found[1], source.code[found.end() : head.end()]
        if not re.search(rb"\)\s*:[^:]", rest):  # a constructor's initialisers would need the name too
            source.replace(found.start(1), found.start(1), b"hipify_")
            if head[1] == b"{":
                source.replace(head.end(), head.end(), b" auto& %b = hipify_%b;" % (name, name))


def _skip_templates_in_host_pass(source: Source) -> None:
    """clang instantiates them there too, where it lacks the overloads that stand under `#if __CUDA_ARCH__`."""
    functions = [each for each in source.once(device_functions) if not each.is_on_host]
    hidden = {_name(source, each) for each in functions if source.directives.is_for_device_pass(each.start)}
    for each in functions if hidden else ():
        head = source.code[max(0, each.start - _LONGEST_HEAD) : each.opening]
        head = head[max(map(head.rfind, (b";", b"}"))) + 1 :]
        is_template = b"template" in _WORD.findall(head) and not _NEEDS_ITS_BODY.search(head)
        if is_template and not hidden.isdisjoint(_WORD.findall(source.code, each.opening, each.closing)):
            source.replace(each.opening + 1, each.opening + 1, b" HIPIFY_IN_DEVICE_PASS {")
            source.replace(each.closing, each.closing, b"} ")
            source.need("runtime/dialect.h")


def _name(source: Source, function: Function) -> bytes:
    found = _NAME.search(source.code, function.start, function.opening)
    return found[1] if found else b""
