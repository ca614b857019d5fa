"""One pass over a file's identifiers: the user's renames, then the rules, then the vocabulary."""

import re
from functools import cache, partial

from hipify_build._base import limits
from hipify_build._base.words import spaced_words, word_renamer
from hipify_build._translate import shims
from hipify_build._translate.edits import edited
from hipify_build._translate.lex.declarations import declared_as
from hipify_build._translate.lex.source import Edit, Source
from hipify_build._translate.lex.word_uses import counted, words
from hipify_build._translate.options import Options
from hipify_build._translate.registry import rules_by_name
from hipify_build._translate.rules import inline_ptx
from hipify_build._vocabulary import cuda_names

_LONGEST_QUALIFIED_NAME = 64
# `cuda` here is a namespace of the toolkit or of PyTorch, which the project cannot rename.
_FOREIGN_OWNERS = (b"thrust::", b"system::", b"at::", b"c10::", b"torch::")


def user_edits(source: Source) -> list[Edit]:
    """The user's renames, and an edit that changes nothing for each kept name."""
    chosen = _chosen_names(source.options)
    if not chosen:
        return []
    edits = []
    for start, word in words(source, _first_words(source.options).__contains__):
        fitting = (name for name in _qualified_names(source.options) if _stands_at(source, start, name))
        if (name := next(fitting, word)) in chosen:
            edits.append((start, start + len(name), chosen[name]))
    return edits


def _stands_at(source: Source, start: int, name: bytes) -> bool:
    following = source.code[start + len(name) : start + len(name) + 1]
    return source.code.startswith(name, start) and not spaced_words(following).strip()


def check_limits(source: Source) -> None:
    """Counting is quick, and the rules would take a minute to come to the same refusal."""
    if len(source.code) > len(b"asm ") * limits.PTX.most:
        uses = counted(source, _known_names().__contains__)
        limits.PTX.check(sum(uses[keyword] for keyword in inline_ptx.RULES), source.path)
        limits.NAMES.check(uses.total(), source.path)


def apply_vocabulary(source: Source) -> None:
    renames, unsupported, rules = cuda_names.renames(), cuda_names.unsupported(), rules_by_name()
    chosen, bridged = _chosen_names(source.options), cuda_names.bridged_api()
    source.translated = partial(_translated, source.path, source.options)
    own = shims.find(source, words(source, _known_names().__contains__))
    source.supplied |= own & unsupported
    lacking: dict[bytes, list[int]] = {}
    for start, word in words(source, _known_names().__contains__):
        if word in own and shims.is_left_alone(source, start):
            continue
        if word in rules and word not in chosen:
            for rule in rules[word]:
                rule(source, start, start + len(word))
            if source.first_bridged is None and word in bridged and source.directives.is_compiled(start):
                source.first_bridged = start
        if word in renames:
            source.replace(start, start + len(word), renames[word])
        elif word in unsupported and word not in rules and word not in chosen and word not in own:
            lacking.setdefault(word, []).append(start)
    for word, uses in lacking.items():
        _report_unsupported(source, word, uses)


def _translated(path: str, options: Options, text: bytes) -> bytes:
    source = Source(path, text, options)
    apply_vocabulary(source)
    return edited(source, source.edits, user_edits(source))


def word_edits(source: Source) -> list[Edit]:
    """Rename a word inside the project's own identifiers, in the letter case that it has there."""
    if not source.options.rename_words:
        return []
    cases = (str.lower, str.capitalize, str.upper)
    table = {case(old): case(new) for old, new in source.options.rename_words for case in cases}
    rename, needles = word_renamer(table), re.compile("|".join(map(re.escape, table)).encode())
    return [
        (start, start + len(word), rename(word.decode("latin-1")).encode("latin-1"))
        for start, word in words(source, needles.search)
        if _is_projects_own(source, start, word)
    ]


def _is_projects_own(source: Source, start: int, word: bytes) -> bool:
    if word == b"cuda":
        rest = source.code[start + len(word) : start + _LONGEST_QUALIFIED_NAME].replace(b" ", b"")
        uses_libcudacxx = any(include.name.startswith("cuda/") for include in source.directives.includes)
        toolkit = rb"::(std\b|atomic|barrier|pipeline|memory_order|thread_scope|memcpy_async|make_pipeline)"
        foreign = rest.startswith(b"::std::") or (uses_libcudacxx and re.match(toolkit, rest))
        return not foreign and not source.before(start).endswith(_FOREIGN_OWNERS)
    return not word.startswith(b"__") and word not in _known_names()


def _report_unsupported(source: Source, word: bytes, uses: list[int]) -> None:
    """Loaders of the driver declare its types, enumerators and function pointers for themselves."""
    if word in source.directives.defined_here or any(_is_defined_at(source, start, word) for start in uses):
        return
    remedy = "guard it with #ifndef USE_ROCM, map it with `rename`, or exclude the file"
    for start in uses:
        if not source.is_member(start):
            source.report("unsupported-api", start, f"{word.decode()} has no HIP equivalent; {remedy}")


def _is_defined_at(source: Source, start: int, word: bytes) -> bool:
    """A prototype leaves the function to a library, which ROCm lacks."""
    return declared_as(source, start, start + len(word)) in ("type", "variable")


@cache
def _chosen_names(options: Options) -> dict[bytes, bytes]:
    kept = {name.encode(): name.encode() for name in options.keep}
    return kept | {old.encode(): new.encode() for old, new in options.rename}


@cache
def _known_names() -> frozenset[bytes]:
    return cuda_names.unsupported().union(cuda_names.renames(), rules_by_name())


@cache
def _first_words(options: Options) -> frozenset[bytes]:
    return frozenset(name.partition(b":")[0] for name in _chosen_names(options))


@cache
def _qualified_names(options: Options) -> list[bytes]:
    return sorted((name for name in _chosen_names(options) if b"::" in name), key=len, reverse=True)
