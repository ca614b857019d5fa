"""A shuffle whose pattern is known becomes DPP, permlane or a swizzle, which need no address.

ds_bpermute serves any pattern, but through the shared-memory unit, and each lane has to work out what it reads.

It reads zero from a lane that is not running, and programs lean on that. On AMD's emulator swizzles and CDNA's DPP do
not, so those are kept to code that whole warps run.

CUDA code says `threadIdx.x % 32` for the lane, which it is not in a block of 48 by 2. Where much is gained by taking it
so, the shuffles get a second copy, and a vote at the start of the function chooses.
"""

import re
from typing import NamedTuple

from hipify_build._base.patterns import deferred
from hipify_build._compile.ir import extremes, lane_moves, scans
from hipify_build._compile.ir.flow import Body, Graph
from hipify_build._compile.ir.instructions import Instruction, phi
from hipify_build._compile.ir.lane_moves import ANY, ZERO, Gpu, Move, cheapest, cost_of
from hipify_build._compile.ir.lane_uses import THREAD_X, Shuffle, Tables, has_no_effect, is_masking, lanes_that_use
from hipify_build._compile.ir.markers import WARP, Wavefront
from hipify_build._compile.ir.module import Function, Module
from hipify_build._compile.ir.operands import typed
from hipify_build._compile.ir.tools import Tools
from hipify_build._compile.ir.whole_warps import blocks_of_whole_warps

_SHUFFLE = deferred(r"@llvm\.amdgcn\.(ds\.bpermute|ds\.swizzle|(?:mov|update)\.dpp(?=\.i32))")
_FIRST_WITH_INVERSE_BALLOT = 17
_WORTH_A_COPY, _SAVED_BY_A_SCAN = 10, 30  # of lane_moves' costs
_IS_LANE = "%hipify.rows.fit"


class _Plan(NamedTuple):
    """The new way to make a value: moves of another value, or its prefix sum, or just that value."""

    value: str
    moves: tuple[Move, ...] = (Move("own"),)
    scan_start: str = ""  # the first of the shuffles that the prefix sum makes needless


def use_fixed_patterns(module: Module, tools: Tools) -> None:
    for function in () if tools.is_quick else module.functions.values():
        family = _SHUFFLE.search(function.body) and re.search(r'"target-cpu"="gfx(9|1)', module.attributes(function))
        if family:
            wavefront = Wavefront(module, function)
            gpu = Gpu(wavefront.lanes, family[1] == "1", tools.clang_version >= _FIRST_WITH_INVERSE_BALLOT)
            _Rewriter(module, function, wavefront, gpu).run()


def _plans(graph: Graph, gpu: Gpu, whole: set[str], by_threads: bool) -> dict[str, _Plan]:
    made = [each for _, each in graph.definitions.values()]
    calls = [each for each in made if _SHUFFLE.match(each.callee)]
    if not gpu.is_rdna:
        calls = [each for each in calls if graph.definitions[each.result][0] in whole or ".bpermute" not in each.callee]
    wanted = [each.result for each in made if each.opcode == "icmp" or is_masking(each)]
    tables = Tables(graph, gpu.lanes, [*wanted, *(typed(call.arguments[0]).value for call in calls)], by_threads)
    shuffles = {call.result: shuffle for call in calls if (shuffle := _shuffle(call, tables, gpu)).pattern}
    needed, plans = lanes_that_use(graph, tables, shuffles), dict[str, _Plan]()
    for name, (value, pattern) in shuffles.items():
        pattern = tuple(source if needed[name] >> lane & 1 else ANY for lane, source in enumerate(pattern))
        may_swizzle = graph.definitions[name][0] in whole
        plans[name] = _Plan(value, cheapest(pattern, gpu, may_swizzle))
        # Where the other lanes choose zero instead, DPP may give them that for nothing.
        users = [each for _, each in graph.users.get(name, ())]
        choice = tables.choice(users[0]) if len(users) == 1 else None
        if choice and {choice.first, choice.second} == {name, "0"}:
            reading = choice.lanes if choice.first == name else ~choice.lanes
            pattern = tuple(source if reading >> lane & 1 else ZERO for lane, source in enumerate(pattern))
            moves = cheapest(pattern, gpu, may_swizzle)
            plans |= {name: _Plan(value, moves), users[0].result: _Plan(name)} if moves else {}
    plans |= {name: _Plan(value, scan_start=start) for name, value, start in scans.found_in(graph, tables, shuffles)}
    return {name: plan for name, plan in plans.items() if plan.moves}


def _shuffle(call: Instruction, tables: Tables, gpu: Gpu) -> Shuffle:
    """Its pattern is empty unless it is known. rocPRIM's own DPP cannot merge with the arithmetic that follows it."""
    words = [typed(each).value for each in call.arguments]
    if ".bpermute" in call.callee:
        sources = tuple(address // 4 % gpu.lanes for address in tables.by_lane(typed(call.arguments[0])) or ())
        # On RDNA it depends on the GPU whether a read crosses the halves of 64 lanes.
        is_sure = not gpu.is_rdna or all(lane ^ source < WARP for lane, source in enumerate(sources))
        return Shuffle(words[1], sources if is_sure else ())
    if ".swizzle" in call.callee:
        return Shuffle(words[0], lane_moves.pattern_of_swizzle(int(words[1]), gpu))
    *old, value, control, rows, banks, zeroes = words
    is_plain = (rows, banks, zeroes) == ("15", "15", "false") and {*old} <= {"undef", "poison"}
    return Shuffle(value, lane_moves.pattern_of_dpp(int(control), gpu) if is_plain else ())


def _cost(name: str, plans: dict[str, _Plan], made: Instruction) -> int:
    if plan := plans.get(name):
        return -_SAVED_BY_A_SCAN if plan.scan_start else cost_of(plan.moves)
    return cost_of(()) if _SHUFFLE.match(made.callee) else 0


class _Rewriter:
    def __init__(self, module: Module, function: Function, wavefront: Wavefront, gpu: Gpu) -> None:
        self._module, self._body, self._wavefront, self._gpu = module, Body(function), wavefront, gpu

    def run(self) -> None:
        body = self._body
        extremes.spare_quieting(body, _SHUFFLE.match)
        graph = Graph(body)
        whole = blocks_of_whole_warps(graph)
        always = _plans(graph, self._gpu, whole, by_threads=False)
        usually = _plans(graph, self._gpu, whole, by_threads=True) if THREAD_X in body.function.body else always
        if not (always or usually):
            return
        spans = self._cut_out_spans(always, usually)
        originals = {label: body.blocks[label] for _, label, _ in spans}
        body.blocks = {label: self._expanded(block, always) for label, block in body.blocks.items()}
        copies = [
            self._copy_span(before, label, self._expanded(originals[label], usually)) for before, label, _ in spans
        ]
        for (_, label, after), names in zip(spans, copies, strict=True):
            self._join(label, after, names)
        body.store()
        if spans:
            body.function.run_first(self._vote())

    def _cut_out_spans(self, always: dict[str, _Plan], usually: dict[str, _Plan]) -> list[tuple[str, str, str]]:
        """Each becomes a block, between two empty ones. Returns the three labels."""
        body, edges = self._body, list[Instruction]()
        for block in body.blocks.values():
            places = [at for at, each in enumerate(block) if always.get(each.result) != usually.get(each.result)]
            costs = [sum(_cost(block[at].result, plans, block[at]) for at in places) for plans in (always, usually)]
            if costs[0] - costs[1] >= _WORTH_A_COPY:
                starts = {usually[each.result].scan_start for each in block if each.result in usually} - {""}
                places = sorted([*places, *(at for at, each in enumerate(block) if each.result in starts)])
                edges += [Instruction("  unreachable"), Instruction("  unreachable")]
                block[places[0] : places[-1] + 1] = [edges[-2], *block[places[0] : places[-1] + 1], edges[-1]]
        if edges:
            body.isolate(set(edges).__contains__)
        empty = [label for label, block in body.blocks.items() if block[0] in edges]
        for label in empty:
            del body.blocks[label][0]
        return [
            (before, body.blocks[before][0].targets[0], after)
            for before, after in zip(empty[::2], empty[1::2], strict=True)
        ]

    def _copy_span(self, before: str, label: str, quicker: list[Instruction]) -> dict[str, str]:
        blocks = self._body.blocks
        general, blocks[label] = blocks[label], quicker
        names, blocks[label] = self._body.copy([label], before), general
        weights = self._module.new_metadata('!{!"branch_weights", i32 2000, i32 1}')
        usual = names[label]
        # Where the copy has no effects it can always run, which spares the flag that clang keeps for an `else`.
        if all(has_no_effect(each) or _SHUFFLE.match(each.callee) for each in general[:-1]):
            blocks[before], before, usual = [Instruction(f"  br label {usual}")], usual, general[-1].targets[0]
        blocks[before][-1] = Instruction(f"  br i1 {_IS_LANE}, label {usual}, label {label}, !prof {weights}")
        return names

    def _join(self, label: str, after: str, names: dict[str, str]) -> None:
        """Later code gets each value from whichever copy ran."""
        body = self._body
        others = [each for each in body.blocks if each != label]
        used = {name for _, each in body.instructions(others) for name in each.operands}
        leaving = [each for each in body.blocks[label] if each.result in used]
        merged = {each.result: body.new_name("either") for each in leaving}
        for block in map(body.blocks.__getitem__, others):
            block[:] = [each if merged.keys().isdisjoint(each.operands) else each.renamed(merged) for each in block]
        for each in leaving:
            incoming = [(each.result, label), (names[each.result], names[label])]
            body.blocks[after].insert(0, phi(merged[each.result], each.result_type(self._module), incoming))

    def _vote(self) -> list[str]:
        call, name = self._wavefront.call, "%hipify.rows"
        low = call("i32", "amdgcn.mbcnt.lo", "i32 -1", "i32 0")
        high = call("i32", "amdgcn.mbcnt.hi", "i32 -1", f"i32 {name}.low")
        lane = [f"{name}.low = {low}", f"{name}.all = {high}", f"{name}.lane = and i32 {name}.all, {WARP - 1}"]
        return [
            *(lane if self._gpu.lanes > WARP else [f"{name}.lane = {low}"]),
            f"{name}.thread = {call('i32', 'amdgcn.workitem.id.x')}",
            f"{name}.within = and i32 {name}.thread, {WARP - 1}",
            f"{name}.differs = icmp ne i32 {name}.within, {name}.lane",
            *map(str.strip, self._wavefront.ballot(f"{name}.votes", f"{name}.differs")),
            f"{_IS_LANE} = icmp eq i64 {name}.votes, 0",
        ]

    def _expanded(self, block: list[Instruction], plans: dict[str, _Plan]) -> list[Instruction]:
        lines: list[Instruction] = []
        for each in block:
            plan = plans.get(each.result)
            lines += self._written(each, plan) if plan else [each]
        return lines

    def _written(self, old: Instruction, plan: _Plan) -> list[Instruction]:
        lines: list[str] = []

        def add(text: str) -> str:
            lines.append(f"{(name := self._body.new_name('moved'))} = {text}")
            return name

        def moved(value: str, moves: tuple[Move, ...]) -> str:
            so_far = "undef"
            for move in moves:
                if move.kind in ("own", "zero"):
                    so_far = value if move.kind == "own" else "0"
                elif move.kind in ("select_own", "select_zero"):
                    mask = f"i{self._gpu.lanes}"
                    chosen = add(self._wavefront.call("i1", f"amdgcn.inverse.ballot.{mask}", f"{mask} {move.control}"))
                    so_far = add(f"select i1 {chosen}, i32 {value if move.kind == 'select_own' else 0}, i32 {so_far}")
                else:
                    so_far = add(self._wavefront.call("i32", *_intrinsic(move, value, so_far)))
            return so_far

        result = moved(plan.value, plan.moves)
        for step in scans.steps(self._gpu.lanes) if plan.scan_start else ():
            result = add(f"add i32 {result}, {moved(result, cheapest(step, self._gpu))}")
        lines.append(f"{old.result} = bitcast i32 {result} to i32")
        return [Instruction(f"  {line}{old.debug_location}") for line in lines]


def _intrinsic(move: Move, value: str, old: str) -> list[str]:
    """Its name and arguments. The last `true` asks for zero from a lane that is not running."""
    if move.kind == "swizzle":
        return ["amdgcn.ds.swizzle", f"i32 {value}", f"i32 {move.control}"]
    if move.kind in ("dpp", "keep"):
        words = (*((old, value) if move.kind == "dpp" else ("0", old)), move.control, move.rows, move.banks)
        return ["amdgcn.update.dpp.i32", *(f"i32 {word}" for word in words), "i1 true"]
    selectors = (f"i32 {move.control % 2**32}", f"i32 {move.control >> 32}")
    return [f"amdgcn.{move.kind}", "i32 undef", f"i32 {value}", *selectors, "i1 false", "i1 true"]
