"""The findings that one compile has cause to print, for someone who may not own the project."""

from collections.abc import Hashable, Iterator

from hipify_build._base.findings import Diagnostic
from hipify_build._base.identity import identity
from hipify_build._frontends.nvcc.job import PROGRAM, Job
from hipify_build._frontends.nvcc.source_unit import Unit

_LACKING = " has no HIP equivalent;"
# It follows any include, and it names the PTX that a kernel reaches and that has no translation.
_LEFT_TO_THE_COMPILER = ("computed-include", "inline-ptx")
_FOR_OWNERS = "USE_ROCM"  # a remedy that names it is an edit to the source
_ADVICE = (
    f"{PROGRAM}: note: to go on without editing the project, turn that feature off with its own build options, or "
    "exclude or replace the file in a hipify-build.toml. `hipify-build --explain CODE` says more."
)


def lines(job: Job, unit: Unit, compiles: bool) -> Iterator[str]:
    """After the compile. A name that HIP lacks stops the compiler, so in a unit that compiles it is not used."""
    found = (each for each in unit.sources.findings() if not (compiles and _LACKING in each.message))
    new = [each for each in found if _key(each) not in job.printed and each.code not in _LEFT_TO_THE_COMPILER]
    if not new:
        return
    from hipify_build._frontends.nvcc.reached import reached  # these bring in the scanner and all of the tree's code
    from hipify_build._report.for_people import finding

    needs_advice = False
    for each in reached(unit, new, job.workspace, compiles):
        problem, _, remedy = each.message.rpartition("; ")
        is_for_owners = bool(problem) and _FOR_OWNERS in remedy and "defines" not in remedy
        needs_advice |= is_for_owners
        if _key(each) not in job.printed:
            job.printed.add(_key(each))
            yield finding(each._replace(message=problem) if is_for_owners else each)
    if needs_advice and _ADVICE not in job.printed:
        job.printed.add(_ADVICE)
        yield _ADVICE


def _key(found: Diagnostic) -> Hashable:
    """A line that uses one thing twice gets one finding."""
    return identity(found.file), found.line, found.message
