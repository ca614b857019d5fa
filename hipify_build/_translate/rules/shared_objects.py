"""nvcc skips the constructor of a `__shared__` variable. clang refuses the variable, so it becomes a union's member."""

from bisect import bisect_left

from hipify_build._base.patterns import deferred
from hipify_build._translate.lex.declarations import FUNDAMENTAL_TYPES
from hipify_build._translate.lex.functions import device_function_at
from hipify_build._translate.lex.source import Source
from hipify_build._translate.lex.tokens import token_before
from hipify_build._translate.rule import Rule
from hipify_build._translate.rules.vector_braces import WIDTHS

_FUNDAMENTAL = b"|".join(sorted(FUNDAMENTAL_TYPES))
_DECLARATOR = rb"\s*+(\w++)\s*+((?:\[[^\];]{1,200}+\]\s*+){0,8}+)"
_DECLARATION = deferred(
    rb"\s++(?P<type>(?P<name>[\w:]++)(?:<[^;{}#]{1,200}>|\s))(?P<declarators>%b(?:,%b){0,20}+);" % ((_DECLARATOR,) * 2)
)
_EACH_DECLARATOR = deferred(_DECLARATOR)
_CLASS = deferred(rb"(?:struct|class)\s++(?:\w++\(\w++\)\s*+)?(\w++)\s*+(:[^;{}]{1,200}+)?\{")
_PLAIN_MEMBERS = deferred(rb"(?:\s*+(?:(?:%b|\w+_t)\d?\b\s*+|(?!))++[\w\s,*\[\]+-]++;|(?!))*+\s*+" % _FUNDAMENTAL)
_PLAIN_ALIAS = deferred(rb"typedef\s++(?:(?:%b)\d?\s++|(?!))++(\w++)\s*+;" % _FUNDAMENTAL)
_KNOWN_TO_BE_PLAIN = deferred(
    rb"[A-Z\d_]{2,}\Z|\w*(?:_t|[Ss]torage|[Tt]ype)\Z|u?(?:int|char|short|long|real)\d*\Z|_*(?:nv_|half)|cu(?:b|da|rand)"
)
_FIXED_WIDTH = deferred(rb"(?:std::)?(?:u?int\d+|size)_t\Z")
_LIBCUS_SHARED_OBJECT = deferred(rb"cuda::(?:std::)?(?:barrier|pipeline|atomic|latch|\w+_semaphore)")
_JUMP = deferred(rb"\b(?:goto|case)\b")
_COPYING_LAMBDA = deferred(rb"\[\s*+=")
_DECLTYPE = deferred(rb"decltype\s*+\(\s*+(\w++)\s*+\)")
_LONGEST_CLASS = 20_000


def _shared(source: Source, start: int, end: int) -> None:
    found = not source.is_huge and _DECLARATION.match(source.code, end)
    if not found or not _may_have_a_constructor(source, found["name"]) or not _can_be_a_reference(source, start):
        return
    declarators = [*_EACH_DECLARATOR.finditer(source.code, *found.span("declarators"))]
    if any(each[1] in source.once(_under_decltype) for each in declarators):
        return
    source.replace(start, end, b"typedef")
    for each in declarators:
        source.replace(each.start(1), each.start(1), b"hipify_type_")
    source.replace(found.end(), found.end(), b"".join(b" HIPIFY_SHARED(%b);" % each[1] for each in declarators))
    source.need("detail/shared.h")


def _may_have_a_constructor(source: Source, name: bytes) -> bool:
    """Taking a plain type for a class does no harm, but the most common ones keep their text."""
    if name in FUNDAMENTAL_TYPES or name in WIDTHS:
        return False
    classes = source.once(_classes)
    if name in classes:
        return classes[name]
    if name in source.once(_plain_aliases):
        return False
    if source.once(_uses_libcu) and not _FIXED_WIDTH.match(name):  # its barriers have one, under any alias
        return True
    return not (_KNOWN_TO_BE_PLAIN.match(name) or _KNOWN_TO_BE_PLAIN.match(name.rpartition(b":")[2]))


def _uses_libcu(source: Source) -> bool:
    return _LIBCUS_SHARED_OBJECT.search(source.code) is not None


def _classes(source: Source) -> dict[bytes, bool]:
    """For each that the file defines, whether it has more than members of plain types."""
    classes: dict[bytes, bool] = {}
    for found in _CLASS.finditer(source.code):
        closing = min(source.closing(found.end() - 1) or 0, found.end() + _LONGEST_CLASS)
        is_plain = not found[2] and _PLAIN_MEMBERS.fullmatch(source.code, found.end(), closing)
        classes[found[1]] = classes.get(found[1], False) or not is_plain
    return classes


def _plain_aliases(source: Source) -> set[bytes]:
    return set(_PLAIN_ALIAS.findall(source.code))


def _can_be_a_reference(source: Source, start: int) -> bool:
    """No jump may pass the reference, and a specifier ahead of `__shared__` would land on the typedef."""
    function = device_function_at(source, start)
    if not function or token_before(source, start) not in (b";", b"{", b"}"):
        return False
    jumps, copies = source.once(_jumps), source.once(_copying_lambdas)
    is_passed = bisect_left(jumps, function.opening) < bisect_left(jumps, start)
    return not is_passed and bisect_left(copies, start) == bisect_left(copies, function.closing)


def _copying_lambdas(source: Source) -> list[int]:
    """In one of these, clang takes the reference for a constant."""
    return [found.start() for found in _COPYING_LAMBDA.finditer(source.code)]


def _under_decltype(source: Source) -> set[bytes]:
    return set(_DECLTYPE.findall(source.code))


def _jumps(source: Source) -> list[int]:
    return [found.start() for found in _JUMP.finditer(source.code)]


RULES: dict[bytes, Rule] = {b"__shared__": _shared}
