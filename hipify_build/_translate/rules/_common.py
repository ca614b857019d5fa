"""The two commonest kinds of rule."""

from hipify_build._translate.source import Rule, Source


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
