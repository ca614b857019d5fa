"""The step of an extension's build that links its relocatable device code."""

from collections.abc import Sequence

from hipify_build._compile import device_link, objects, workspace
from hipify_build._frontends.boundary import exit_on_error
from hipify_build._frontends.steps import reporting
from hipify_build._toolchain.toolkits import rocm_at


def main(arguments: Sequence[str]) -> None:
    root, compiler, gpus, output, *inputs = arguments
    with exit_on_error(), workspace.opened(output) as scratch, reporting(scratch):
        device_link.link(rocm_at(root, compiler), gpus.split(","), objects.relocatable_objects(inputs), output, scratch)
