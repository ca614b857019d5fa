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


def once(source: Source, work: Callable[[Source], T]) -> T:
    """What `work` makes of the whole file, computed on first use."""
    key = f"{work.__module__}.{work.__name__}"
    if key not in source.memo:
        source.memo[key] = work(source)
    return cast(T, source.memo[key])


def is_first_live(source: Source, topic: str, offset: int) -> bool:
    """True once a file for each topic, at its first use that the ROCm build does not skip."""
    if topic in source.memo or not source.directives.is_live(offset):
        return False
    source.memo[topic] = True
    return True
