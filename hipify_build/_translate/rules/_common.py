"""What many rules share."""

from collections.abc import Callable
from typing import TypeVar, cast

from hipify_build._translate.source import Rule, Source

T = TypeVar("T")


def provided_by(header: str) -> Rule:
    """The name stays, and a support header supplies it."""

    def rule(source: Source, start: int, end: int) -> None:
        source.need(header)

    return rule


def renamed_to(name: bytes, header: str) -> Rule:
    """The name gives way to one from a support header, since HIP's own has another meaning."""

    def rule(source: Source, start: int, end: int) -> None:
        source.replace(start, end, name)
        source.need(header)

    return rule


def once(source: Source, work: Callable[[Source], T]) -> T:
    """What `work` makes of the whole file, computed on first use."""
    key = f"{work.__module__}.{work.__name__}"
    if key not in source.memo:
        source.memo[key] = work(source)
    return cast(T, source.memo[key])
