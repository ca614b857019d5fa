"""Integer prefix sums over a warp, in whatever steps they are written. DPP has shorter ones."""

from collections.abc import Iterator, Mapping

from hipify_build._compile.ir.flow import Graph
from hipify_build._compile.ir.lane_moves import ZERO, Pattern
from hipify_build._compile.ir.lane_uses import Shuffle, Tables
from hipify_build._compile.ir.markers import WARP

_ROW = 16  # lanes
_UNKNOWN = -1

Terms = tuple[int, ...]  # for each lane, the set of lanes whose values it has added up


def steps(lanes: int) -> Iterator[Pattern]:
    """What each lane adds in turn."""
    for distance in (1, 2, 4, 8):
        yield tuple(lane - distance if lane % _ROW >= distance else ZERO for lane in range(lanes))
    yield tuple(lane - lane % _ROW - 1 if lane & _ROW else ZERO for lane in range(lanes))


def found_in(graph: Graph, tables: Tables, shuffles: Mapping[str, Shuffle]) -> Iterator[tuple[str, str, str]]:
    """The names of each sum, of the value that it adds up, and of its first shuffle, which is in the same block."""
    lanes = range(tables.lanes)
    own, prefixes = tuple(1 << lane for lane in lanes), tuple((2 << lane) - (1 << (lane & WARP)) for lane in lanes)
    for label in graph.order:
        sums, starts = dict[str, tuple[str, Terms]](), dict[str, str]()
        for each in graph.body.blocks[label]:
            if shuffle := shuffles.get(each.result):
                base, terms = sums.get(shuffle.value, (shuffle.value, own))
                starts.setdefault(base, each.result)
                sums[each.result] = base, tuple(_read(terms, source) for source in shuffle.pattern)
            elif not sums.keys().isdisjoint(each.operands):
                choice, is_sum = tables.choice(each), each.opcode == "add" and len(each.operands) == 2
                names = [choice.first, choice.second] if choice else each.operands * is_sum
                parts = [("", (0,) * len(own)) if name == "0" else sums.get(name, (name, own)) for name in names]
                if len(bases := {base for base, _ in parts if base}) == 1:
                    pairs = enumerate(zip(parts[0][1], parts[1][1], strict=True))
                    terms = tuple(pair[~choice.lanes >> lane & 1] if choice else _added(*pair) for lane, pair in pairs)
                    if terms == prefixes:
                        yield each.result, (base := bases.pop()), starts[base]
                    else:
                        sums[each.result] = bases.pop(), terms


def _read(terms: Terms, source: int) -> int:
    return terms[source] if source >= 0 else 0 if source == ZERO else _UNKNOWN


def _added(first: int, second: int) -> int:
    return _UNKNOWN if first & second else first | second
