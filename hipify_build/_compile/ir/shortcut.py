"""Some regions need scheduling only if both warps of a wavefront enter them. One warp alone runs a plain copy.

That is the shape of a look-back scan: one warp of each block polls, and then votes.
"""

from hipify_build._compile.ir.flow import END, Body, Graph, reach
from hipify_build._compile.ir.hazards import Region
from hipify_build._compile.ir.instructions import Instruction, phi
from hipify_build._compile.ir.latch import Lines
from hipify_build._compile.ir.module import Module


def add(body: Body, module: Module, region: Region, lines: Lines) -> None:
    sources = Graph(body).predecessors
    choice = body.funnel([each for each in sources[region.entry] if each not in region.blocks], region.entry, "choice")
    join = END
    if region.exit != END:
        last = body.funnel([each for each in sources[region.exit] if each in region.blocks], region.exit, "last")
        join, region.exit = body.funnel([last], region.exit, "join"), last
    graph = Graph(body)
    labels = sorted(reach([region.entry], graph.successors, before={join}), key=graph.rank.__getitem__)
    names = body.copy(labels, choice)
    if join != END:
        _pass_on_through(join, graph, module, set(labels), names)
    live = lines.live_lanes()
    halves = (lines.add(f"icmp eq i64 {lines.add(f'{shift} i64 {live}, 32')}, 0") for shift in ("shl", "lshr"))
    is_one_warp = lines.add(f"or i1 {', '.join(halves)}")
    lines.end(
        choice, f"br i1 {is_one_warp}, label {names[region.entry]}, label {region.entry}", *body.blocks[choice][:-1]
    )


def _pass_on_through(join: str, graph: Graph, module: Module, labels: set[str], names: dict[str, str]) -> None:
    """Later code gets each value from whichever copy ran."""
    body, (last,) = graph.body, graph.predecessors[join]
    later = {label for label in graph.order if label not in labels and label != join}
    made = (each for _, each in body.instructions(sorted(labels)))
    used = [each for each in made if any(label in later for label, _ in graph.users.get(each.result, ()))]
    merged = {each.result: body.new_name("either") for each in used}
    for label in later:
        body.blocks[label] = [each.renamed(merged) for each in body.blocks[label]]
    *phis, branch = body.blocks[join]
    phis += [phi(merged[each.result], each.result_type(module), [(each.result, last)]) for each in used]
    both = ([*each.incoming, *((names.get(value, value), names[last]) for value, _ in each.incoming)] for each in phis)
    body.blocks[join] = [*map(Instruction.with_incoming, phis, both), branch]
