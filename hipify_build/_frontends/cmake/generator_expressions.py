"""Rewrite what lies inside CMake's generator expressions, which cannot be evaluated at configure time."""

import re
from collections.abc import Callable
from itertools import groupby

from hipify_build._base.cmake_syntax import split_list, top_level_split
from hipify_build._base.limits import Limit

_DEPTH = Limit(64, "nested conditions", "Join them with $<AND:...>.")
_WRAPPERS = ("0", "1", "BUILD_INTERFACE", "BUILD_LOCAL_INTERFACE", "INSTALL_INTERFACE", "LINK_ONLY", "HOST_LINK")
_LANGUAGE_TEST = re.compile(r"\$<(COMPILE|LINK)_LANGUAGE:([^<>]*)>")
_LANGUAGE_AND_ID = re.compile(r"\$<(COMPILE|LINK)_LANG_AND_ID:CUDA,([^<>]*)>")
_COMPILER_ID = re.compile(r"\$<CUDA_COMPILER_ID:([^<>]*)>")

# Takes a run of plain items, and the conditions round them; returns the items to put in their place.
Mapper = Callable[[list[str], str], list[str]]


def map_items(value: str, mapper: Mapper, conditions: str = "", depth: int = 0) -> str:
    """Apply `mapper` to the items of a list, whatever conditions wrap them."""
    _DEPTH.check(depth, value)
    results: list[str] = []
    for head, group in groupby(map(_parse, split_list(value)), key=lambda parsed: parsed[0]):
        bodies = [body for _, body in group]
        if head is None:
            results += mapper(bodies, conditions)
        elif head == "IF":
            for test, *branches in (top_level_split(body, ",") for body in bodies):
                mapped = (map_items(branch, mapper, conditions, depth + 1) for branch in branches)
                results.append(f"$<IF:{test},{','.join(mapped)}>")
        elif body := map_items(";".join(bodies), mapper, conditions + head, depth + 1):
            results += [f"$<{head}:{item}>" for item in split_list(body)]
    return ";".join(results)


def plain_items(value: str) -> list[str]:
    """Every item that the list could have while building."""
    return _items_where(value, lambda conditions: "INSTALL_INTERFACE" not in conditions)


def gpu_items(value: str) -> list[str]:
    """Those that are not for other languages alone."""
    return _items_where(value, lambda conditions: "_LANG" not in conditions or bool(re.search("CUDA|HIP", conditions)))


def _items_where(value: str, holds: Callable[[str], bool]) -> list[str]:
    found: list[str] = []

    def collect(items: list[str], conditions: str) -> list[str]:
        found.extend(items if holds(conditions) else ())
        return items

    map_items(value, collect)
    return found


def for_hip(value: str) -> str:
    """What held for CUDA compiled by nvcc now holds for HIP."""
    value = _LANGUAGE_AND_ID.sub(
        lambda test: f"$<{test[1]}_LANGUAGE:CUDA>" if "NVIDIA" in test[2] else "$<BOOL:0>", value
    )
    value = _COMPILER_ID.sub(lambda test: f"$<BOOL:{int('NVIDIA' in test[1])}>", value)
    return _LANGUAGE_TEST.sub(lambda test: test[0].replace("CUDA", "HIP"), value)


def _parse(item: str) -> tuple[str | None, str]:
    """The condition and the body of `$<condition:body>`; for any other item, None and the item."""
    inner = item[2:-1]
    if item.startswith("$<") and item.endswith(">") and _is_balanced(inner):
        head, *rest = top_level_split(inner, ":")
        if rest and (head.startswith("$<") or head in (*_WRAPPERS, "IF")):
            return head, ":".join(rest)
    return None, item


def _is_balanced(text: str) -> bool:
    depth = 0
    for token in re.findall(r"\$<|>", text):
        if (depth := depth + (1 if token == "$<" else -1)) < 0:
            return False
    return not depth
