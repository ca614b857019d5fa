"""Which targets link which, and so which must be translated."""

import re
from collections.abc import Iterator

from hipify_build._base.suffixes import is_device_unit
from hipify_build._frontends.cmake.generator_expressions import gpu_items
from hipify_build._frontends.cmake.records import Record, Request

_NAME = re.compile(r"[\w.+-]+(?:::[\w.+-]+)*")
_SEPARABLE = re.compile(r"(rdc|device-code)[=; ]true|-dc\b|-device-c\b")


def own_targets(request: Request) -> list[Record]:
    return [each for name, each in request.targets.items() if name == each["NAME"] and not each.is_on("IMPORTED")]


def used_by(request: Request, target: Record, to_link: bool = False) -> list[Record]:
    """The targets whose usage requirements reach this one, nearest first; or all that its linker sees."""
    found = {each["NAME"]: each for each in _linked(request, target, "LINK_LIBRARIES")}
    if target["TYPE"] == "INTERFACE_LIBRARY":
        found |= {each["NAME"]: each for each in _linked(request, target, "INTERFACE_LINK_LIBRARIES")}
    pending = [*found.values()]
    for library in pending:
        for each in _linked(request, library, "INTERFACE_LINK_LIBRARIES", to_link):
            if each["NAME"] not in found:
                found[each["NAME"]] = each
                pending.append(each)
    return pending


def translated_targets(request: Request) -> dict[str, Record]:
    """By name, with the call that each follows from. A target that uses a translated one's headers is one too."""
    named = {request.targets[call["target"]]["NAME"]: call for call in request.calls if call["target"] != "ALL"}
    for call in request.calls:
        if call["target"] == "ALL":
            chosen = [each for each in own_targets(request) if uses_cuda(request, each)]
            named = {
                each["NAME"]: call for each in chosen if f"{each['SOURCE_DIR']}/".startswith(f"{call['folder']}/")
            } | named
    dependents = {}
    for target in own_targets(request):
        calls = (named[each["NAME"]] for each in used_by(request, target) if each["NAME"] in named)
        if target["NAME"] not in named and target["SOURCES"] and (cause := next(calls, None)):
            dependents[target["NAME"]] = Record(folder=cause["folder"])
    return named | dependents


def has_cuda_sources(request: Request, target: Record) -> bool:
    marked = (file for file in request.files[target["NAME"]].values() if file["LANGUAGE"] == "CUDA")
    return bool(re.search(r"\.cu($|[;>,])", target["SOURCES"]) or next(marked, None))


def links_device_code(request: Request, target: Record) -> bool:
    """Whether it, or a library that it links however privately, has device code that is still to be linked."""
    return _is_separable(target) or bool(separable_libraries(request, target))


def separable_libraries(request: Request, target: Record) -> list[Record]:
    """Those that its linker sees, but for the ones whose device code some library has linked."""
    libraries = used_by(request, target, to_link=True)
    resolving = [each for each in libraries if asks_to_resolve(each)]
    resolved = {other["NAME"] for each in resolving for other in (each, *used_by(request, each, to_link=True))}
    resolved -= {each["NAME"] for each in _linked(request, target, "LINK_LIBRARIES") if not asks_to_resolve(each)}
    return [each for each in libraries if _is_separable(each) and each["NAME"] not in resolved]


def asks_to_resolve(target: Record) -> bool:
    return target["TYPE"] == "STATIC_LIBRARY" and target.is_on("CUDA_RESOLVE_DEVICE_SYMBOLS")


def _is_separable(target: Record) -> bool:
    flags = " ".join(value for key, value in target.items() if "FLAGS" in key or key.endswith("COMPILE_OPTIONS"))
    return target.is_on("CUDA_SEPARABLE_COMPILATION") or bool(_SEPARABLE.search(flags))


def gpu_options(request: Request, target: Record) -> str:
    """All that the GPU compiler may be told for any of the target's files, from wherever it comes."""
    files = request.files[target["NAME"]].items()
    lists = [value for key, value in target.items() if "FLAGS" in key or key == "COMPILE_OPTIONS"]
    lists += [each["INTERFACE_COMPILE_OPTIONS"] for each in used_by(request, target)]
    for file in (file for path, file in files if is_device_unit(path) or file["LANGUAGE"] == "CUDA"):
        lists += file["COMPILE_FLAGS"], file["COMPILE_OPTIONS"]
    return " ".join(item for value in lists for item in gpu_items(value))


def uses_cuda(request: Request, target: Record) -> bool:
    return has_cuda_sources(request, target) or bool(re.search(r"\b(CUDA|hipify)::", target["LINK_LIBRARIES"]))


def _linked(request: Request, target: Record, key: str, to_link: bool = False) -> Iterator[Record]:
    for item in target.listed(key):
        if to_link or not item.startswith("$<LINK_ONLY:"):
            yield from (request.targets[name] for name in _NAME.findall(item) if name in request.targets)
