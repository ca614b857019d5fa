"""The pass: products go to the matrix cores, and what lies between them follows into the cores' layout."""

from hipify_build._compile.ir import markers
from hipify_build._compile.ir.flow import Body, name_values, reach
from hipify_build._compile.ir.instructions import Instruction
from hipify_build._compile.ir.matrix import bundles, cores, lone_warps, pairs, tidying, tiles
from hipify_build._compile.ir.matrix.alike import Likeness
from hipify_build._compile.ir.matrix.layouts import Layouts
from hipify_build._compile.ir.matrix.products import Products
from hipify_build._compile.ir.matrix.whole import WholeBlocks
from hipify_build._compile.ir.matrix.writing import TangledError, Writer, is_movable
from hipify_build._compile.ir.module import Function, Module
from hipify_build._compile.ir.operands import Operand
from hipify_build._compile.ir.threads import scheduled_blocks
from hipify_build._compile.ir.waits import Summary


def arrange(module: Module) -> int:
    """Returns by how many the products of wmma that are left to the headers outnumber the others."""
    functions = [each for each in module.functions.values() if tiles.MARK in each.body]
    for function in functions:
        name_values(function)
    summary, balance = Summary(module), 0
    for function in functions:
        balance -= _count_wmma(function)
        if found := cores.of(module, function):
            _arrange(module, function, found, scheduled_blocks(summary, function))
        balance += 2 * _count_wmma(function)
        tiles.restore(module, function)
    return balance


def _count_wmma(function: Function) -> int:
    lines = (line for line in function.body.splitlines() if tiles.MARK + tiles.PRODUCT in line)
    return sum(tiles.product(Instruction(line)).is_wmma for line in lines)


def _arrange(module: Module, function: Function, units: cores.Cores, scheduled: set[str]) -> None:
    body, is_one_warp = Body(function), units.lanes == markers.WARP
    tidying.tidy(body)
    whole = WholeBlocks(body, is_one_warp, scheduled)
    graph = whole.graph
    calls = (each for label, each in body.instructions(graph.order) if label in whole.labels)
    found = {each.result: tiles.product(each) for each in calls if tiles.kind_of(each) == tiles.PRODUCT}
    found = {name: product for name, product in found.items() if units.unit(*product.formats)}
    if not found or not (is_one_warp or lone_warps.can_be_doubled(body, whole.trapping)):
        return
    likeness, products = Likeness(whole, units.lanes), Products(graph, units, found)
    paired = pairs.find(whole, likeness, found, (pair for each in products.results.values() for pair in each))
    writer = Writer(body, markers.Wavefront(module, function))
    layouts = Layouts(whole, likeness, units, writer, paired)
    products.write(module, writer, layouts)
    gone = {*found, *paired, *(each.result for name in found for _, each in graph.users[name])}
    kinds = {name: graph.definitions[name][1].result_type(module) for name in paired}
    for label in graph.order:
        kept = (each for each in body.blocks[label] if each.result not in gone)
        writer.rewritten |= {
            each: _as_it_was(each, label, layouts, kinds) for each in kept if kinds.keys() & each.operands
        }
    layouts.finish()
    writer.merge()
    bundles.join_phis(body, products.addends)
    _drop_unused(body, gone, layouts.replaced)
    try:
        for label in body.blocks:
            writer.put_in_order(label)
    except TangledError:
        return
    body.store()
    if not is_one_warp:
        lone_warps.mark(function)


def _as_it_was(user: Instruction, label: str, layouts: Layouts, kinds: dict[str, str]) -> Instruction:
    def converted(value: str, place: str) -> str:
        return layouts.as_it_was(Operand(kinds[value], value), place) if value in kinds else value

    if user.opcode == "phi":
        return user.with_incoming([(converted(value, source), source) for value, source in user.incoming])
    return user.renamed({value: converted(value, label) for value in user.operands})


def _drop_unused(body: Body, gone: set[str], replaced: set[str]) -> None:
    """The optimiser would keep the marks of tiles and shuffles. Notes for a debugger go, since their values may."""

    def is_needed(each: Instruction) -> bool:
        is_idle = (
            is_movable(each) or each.opcode == "phi" or each.result in replaced or tiles.kind_of(each) == tiles.LOAD
        )
        is_plain_load = each.opcode == "load" and not each.rest.startswith(("atomic", "volatile"))
        return not (is_idle or is_plain_load or each.result in gone)

    everything = [each for _, each in body.instructions()]
    used = reach(
        (name for each in filter(is_needed, everything) for name in each.operands),
        {each.result: each.operands for each in everything},
    )
    for label, block in body.blocks.items():
        body.blocks[label] = [each for each in block if is_needed(each) or each.result in used]
