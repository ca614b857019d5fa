"""The operands of an instruction that only computes, with their types, so that a pass can give it others."""

from collections.abc import Sequence
from typing import NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir.instructions import ARITHMETIC, CASTS, Instruction, leading_type

_ATTRIBUTES = deferred(
    r"(?: (?:noundef|nonnull|zeroext|signext|immarg|align \d+|(?:range|nofpclass|deref\w+)\(.*?\)))* "
)
_PURE_CALL = deferred(
    r"@llvm\.(?:fma|fmuladd|fabs|copysign|sqrt|exp2?|log2?|ldexp|floor|ceil|rint|round\w*|trunc|canonicalize|is\.fpclass"
    r"|m(?:in|ax)\w+|[su]m(?:in|ax)|abs|fsh[lr]|bswap|bitreverse|ct(?:pop|lz|tz)|fpto[su]i|[su](?:add|sub)\.sat"
    r"|amdgcn\.(?:exp2|log|rcp|rsq|sqrt|sin|cos|fract|ldexp|fmed3|class|frexp|cvt|[su]bfe|mul|perm|alignb\w+))(?:\.|$)"
)
_PROMISES = deferred(r"\b(?:nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|noundef|(?:range|nofpclass)\(.*?\)) ")
_SAME_TYPES = ARITHMETIC | {"icmp", "fcmp"}
_EACH_TYPED = {"select", "freeze", "extractelement", "insertelement", "shufflevector"}


class Operand(NamedTuple):
    kind: str
    value: str  # a name, or any constant


def typed(field: str) -> Operand:
    kind = leading_type(field)
    rest = field.partition(kind)[2]
    attributes = _ATTRIBUTES.match(rest)
    return Operand(kind, rest[attributes.end() if attributes else 0 :])


def computed_from(each: Instruction) -> list[Operand] | None:
    """None unless its result depends on these alone."""
    if each.opcode in _SAME_TYPES:
        first = typed(each.fields[0])
        return [first, *(Operand(first.kind, other) for other in each.fields[1:])]
    if each.opcode in CASTS:
        return [typed(each.fields[0].rpartition(" to ")[0])]
    if each.opcode in _EACH_TYPED or each.opcode == "getelementptr":
        return [*map(typed, each.fields[each.opcode == "getelementptr" :])]
    return [*map(typed, each.arguments)] if _PURE_CALL.match(each.callee) else None


def with_operands(each: Instruction, values: Sequence[str]) -> str:
    """Its text from the opcode on, with no metadata."""
    old = [operand.value for operand in computed_from(each) or ()]
    if each.opcode in CASTS:
        source, _, kind = each.fields[0].rpartition(" to ")
        return f"{each.opcode} {source.removesuffix(old[0])}{values[0]} to {kind}"
    if each.opcode == "call":
        arguments = (f"{leading_type(field)} {value}" for field, value in zip(each.arguments, values, strict=True))
        return f"call {each.rest.partition('@')[0]}{each.callee}({', '.join(arguments)})"
    kept = len(each.fields) - len(old)
    fields = (field.removesuffix(was) + new for field, was, new in zip(each.fields[kept:], old, values, strict=True))
    return f"{each.opcode} {', '.join([*each.fields[:kept], *fields])}"


def without_promises(text: str) -> str:
    return _PROMISES.sub("", text)
