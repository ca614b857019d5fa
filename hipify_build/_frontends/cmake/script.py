"""The CMake code that answers a request: sources for the targets, and the step that keeps them fresh."""

from collections.abc import Iterable, Iterator

from hipify_build._base.cmake_syntax import command
from hipify_build._base.errors import SettingsError
from hipify_build._base.paths import absolute
from hipify_build._base.suffixes import unit_language
from hipify_build._base.walk import Walker
from hipify_build._frontends.cmake import graph, sets, watch
from hipify_build._frontends.cmake.adoption import Adoption, added_units, checked
from hipify_build._frontends.cmake.records import Request
from hipify_build._frontends.cmake.sets import Build
from hipify_build._tree.plan.outline import Plan
from hipify_build._tree.plan.placing import Resolver
from hipify_build._tree.run.pipeline import Outcome
from hipify_build._tree.run.worker import is_built_by_cmake


def for_cuda(build: Build, plan: Plan) -> Iterator[str]:
    """The original files, untouched."""
    settings = build.settings
    for source_set in settings.sets:
        if source_set.name in build.calls and build.calls[source_set.name]["command"] == "add":
            entries = (plan.entries[source] for source in plan.members[source_set.name])
            units = [entry.source for entry in entries if not entry.rocm_only and unit_language(entry.source)]
            sources = [checked(absolute(settings.root, unit)) for unit in units]
            folders = [
                f"$<BUILD_INTERFACE:{checked(absolute(settings.root, each))}>" for each in source_set.include_dirs
            ]
            yield from added_units(source_set.name, sources, "CUDA")
            yield command("target_include_directories", source_set.name, "PUBLIC", folders)
    yield from watch.commands(settings, plan)


def for_rocm(request: Request, results: list[tuple[Build, Outcome]]) -> Iterator[str]:
    late: dict[str, list[str]] = {}
    for build, outcome in results:
        resolver = Resolver(build.settings, outcome.plan)
        for name in build.calls:
            try:
                yield from Adoption(request, build, outcome.plan, resolver, name).commands()
            except SettingsError as error:
                raise SettingsError(f"{name}: {error}") from None
            if request.targets[name]["inputs"]:
                late[name] = _generated_outputs(outcome, name)
        yield from watch.commands(build.settings, outcome.plan)
        built = (entry.source for entry in outcome.reached if is_built_by_cmake(build.settings, entry.source))
        headers = [absolute(build.settings.root, source) for source in built if source in outcome.use_cuda]
        yield command("_hipify_refuse_generated", headers)
    outputs = {path for _, outcome in results for path in output_paths(outcome)}
    names = [name for build, _ in results for name in build.calls]
    yield from _drivers(request, outputs, names, late)
    yield from (command("message", "WARNING", f"hipify-build: {text}") for text in _left_out(request, names))


def _left_out(request: Request, translated: list[str]) -> Iterator[str]:
    with_gpu_code = [each["NAME"] for each in graph.own_targets(request) if graph.has_cuda_sources(request, each)]
    for name in with_gpu_code:
        if name not in translated:
            yield f"{name} is not built for ROCm; add hipify_target({name}), or define it only for the cuda backend."
    if not with_gpu_code and all(call["command"] == "adopt" for call in request.calls):
        files = Walker(request.run["CMAKE_SOURCE_DIR"], out="").files("")
        if example := next((file for file in files if file.endswith(".cu")), None):
            yield f"no target has a CUDA source, so {example} is not built. Check the conditions round such files."


def output_paths(outcome: Outcome) -> list[str]:
    return [checked(f"{outcome.settings.out}/{output}") for output in outcome.outputs]


def _generated_outputs(outcome: Outcome, name: str) -> list[str]:
    source_set = next(each for each in outcome.settings.sets if each.name == sets.listed_set(name))
    outputs = (outcome.plan.entries[source].output for source in sorted(source_set.generated))
    return [f"{outcome.settings.out}/{output}" for output in outputs if output]


def _drivers(request: Request, outputs: set[str], names: Iterable[str], late: dict[str, list[str]]) -> Iterator[str]:
    """Each output has one producer: the main step, or the step that waits for the first target to generate it."""
    producers = {output: name for name, made in reversed(late.items()) for output in made}
    yield command("_hipify_add_driver", "hipify-generate", "OUTPUTS", sorted(outputs - producers.keys()))
    for name, made in late.items():
        own = [output for output in made if producers[output] == name]
        after = ["hipify-generate", request.targets[name]["inputs"]]
        after += sorted({f"hipify-generate-{producers[output]}" for output in made if producers[output] != name})
        yield command("_hipify_add_driver", f"hipify-generate-{name}", "OUTPUTS", own, "AFTER", after)
    for name in names:
        yield command("add_dependencies", name, f"hipify-generate-{name}" if name in late else "hipify-generate")
