"""PTX's loads, stores, atomics and fences as C++ statements. `@` is `::hipify::ptx_`."""

import re

from hipify_build._translate.ptx.opcodes import C_TYPES, SMALL_HEADERS
from hipify_build._translate.ptx.program import Program, Untranslatable, assign, elements, spread

SHARED = frozenset(("shared", "shared::cta"))
_SCOPES = {"cta": 3, "gpu": 4, "gl": 4, "sys": 5}  # as in hipify/detail/coherent.h
_FENCES = {3: "__threadfence_block();", 4: "__threadfence();", 5: "__threadfence_system();"}
# These decide who sees the access. The other hints only tune NVIDIA's caches.
_COHERENT_HINTS = {"cg": 4, "cv": 5, "wt": 5, "volatile": 5}
_IGNORED = re.compile(r"global|const|mmio|weak|nc|ca|cs|lu|wb|noftz|L[12]::(?:evict_\w+|no_allocate|cache_hint|\d+B)")
_ORDERS = {"relaxed", "acquire", "release", "acq_rel"}
_LANES = {"v2": 2, "v4": 4}
_TYPE = re.compile(r"[bsu](?:8|16|32|64)|f32|f64|b?f16(?:x2)?")
_ADDRESS = re.compile(r"\[([^-+]+)(?:\+?(.+))?\]")
_ATOMICS = {
    "add": "u32 s32 u64 f32 f64 f16 f16x2 bf16 bf16x2",
    **dict.fromkeys(("min", "max"), "u32 s32 u64 s64"),
    **dict.fromkeys(("and", "or", "xor", "exch"), "b32 b64"),
    "cas": "b16 b32 b64",
    **dict.fromkeys(("inc", "dec"), "u32"),
}


class _Access:
    """The modifiers of a memory instruction, which PTX takes in any order."""

    def __init__(self, opcode: str, own: set[str]) -> None:
        words = [word for word in opcode.split(".")[1:] if not _IGNORED.fullmatch(word)]
        types = [word for word in words if _TYPE.fullmatch(word)]
        self.words = set(words) - set(types)
        if len(types) != 1 or not self.words <= {*_SCOPES, *_ORDERS, *SHARED, *own}:
            raise Untranslatable(opcode)
        self.type = types[0]
        self.scope = max((_SCOPES.get(word) or _COHERENT_HINTS.get(word, 0) for word in self.words), default=0)
        self.lanes = max((_LANES.get(word, 1) for word in self.words), default=1)
        self.is_shared = not SHARED.isdisjoint(words)
        # Floats move as bits, and only a signed load needs to know its sign.
        self.element = C_TYPES[{"f32": "b32", "f64": "b64"}.get(self.type, self.type)]

    def place(self, program: Program, argument: str) -> str:
        if "local" in self.words:
            return f"@local_address({', '.join(address_parts(program, argument))})"
        return address(program, argument, self.is_shared)

    def fenced(self, statement: str) -> str:
        fence = _FENCES[self.scope or _SCOPES["gpu"]]
        before, after = (bool(self.words & {order, "acq_rel"}) for order in ("release", "acquire"))
        return f"{fence * before}{statement}{fence * after}"


def load(program: Program, opcode: str, arguments: list[str]) -> str:
    access, arguments = _Access(opcode, {*_COHERENT_HINTS, *_LANES, "local"}), without_cache_policy(opcode, arguments)
    if len(arguments) != 2 or len(targets := elements(arguments[0])) != access.lanes or "f16" in access.type:
        raise Untranslatable(opcode)
    place = access.place(program, arguments[1])
    return access.fenced(spread(program, f"@load<{access.element}, {access.lanes}, {access.scope}>({place})", targets))


def store(program: Program, opcode: str, arguments: list[str]) -> str:
    access, arguments = _Access(opcode, {*_COHERENT_HINTS, *_LANES, "local"}), without_cache_policy(opcode, arguments)
    if len(arguments) != 2 or len(sources := elements(arguments[1])) != access.lanes or "f16" in access.type:
        raise Untranslatable(opcode)
    place = access.place(program, arguments[0])
    values = ", ".join(program.value(source, access.type) for source in sources)
    return access.fenced(f"(@store<{access.element}, {access.scope}>({place}, {values}));")


def atomic(program: Program, opcode: str, arguments: list[str]) -> str:
    """`atom`, and `red`, which has no result."""
    access, arguments = _Access(opcode, set(_ATOMICS)), without_cache_policy(opcode, arguments)
    op = next((word for word in _ATOMICS if word in access.words), "")
    target, *rest = ["_", *arguments] if opcode.startswith("red") else arguments or [""]
    if access.type not in _ATOMICS.get(op, "").split() or len(rest) != 2 + (op == "cas"):
        raise Untranslatable(opcode)
    program.headers.add(SMALL_HEADERS.get(access.type[:3], "device/atomics.h"))
    c_type = C_TYPES[access.type]
    name = "atomic" + ("CAS" if op == "cas" else op.title()) + "_system" * ("sys" in access.words)
    values = ", ".join(f"@get<{c_type}>({program.value(source, access.type)})" for source in rest[1:])
    call = f"::{name}(static_cast<{c_type}*>({address(program, rest[0], access.is_shared)}), {values})"
    return access.fenced(assign(program, target, f"@bits({call})" if "f16" in access.type else call))


def fence(program: Program, opcode: str, arguments: list[str]) -> str:
    words = [word for word in opcode.split(".")[1:] if word not in ("sc", "acq_rel", "acquire", "release")]
    if words == ["proxy", "alias"]:
        return _FENCES[_SCOPES["sys"]]
    if len(words) != 1 or words[0] not in _SCOPES:
        raise Untranslatable(opcode)
    return _FENCES[_SCOPES[words[0]]]


def without_cache_policy(opcode: str, arguments: list[str]) -> list[str]:
    return arguments[:-1] if "L2::cache_hint" in opcode else arguments


def address(program: Program, argument: str, is_shared: bool) -> str:
    """A generic pointer."""
    return f"@{'shared_' * is_shared}address({', '.join(address_parts(program, argument))})"


def address_parts(program: Program, argument: str) -> tuple[str, str]:
    """The base and offset of `[base+offset]`."""
    found = _ADDRESS.fullmatch(argument)
    if not found:
        raise Untranslatable(argument)
    return program.value(found[1], "u64"), program.value(found[2] or "0", "s64")
