"""What clang runs in place of lld, while it links device code for us."""

import os
import shutil
from collections.abc import Sequence

from hipify_build._base.errors import HipifyError
from hipify_build._compile import link_stage, workspace
from hipify_build._frontends.boundary import become, exit_on_error
from hipify_build._frontends.steps import reporting
from hipify_build._toolchain.probe import output_of


def main(arguments: Sequence[str]) -> None:
    compiler, compiler_path, kept_in, name, *words = arguments
    os.environ["COMPILER_PATH"] = compiler_path
    with exit_on_error("hipify-cc"):
        said = output_of(compiler, "--offload-arch=gfx90a", f"-print-prog-name={name}", HIP_PLATFORM="amd").strip()
        if not (linker := shutil.which(said)):
            raise HipifyError(f"{compiler} has no {name}, which links code for the GPU; install its lld")
        if not link_stage.is_for_gpu(words):
            become([linker, *words], os.environ)
        output = kept_in and f"{kept_in}/{os.path.basename(words[words.index('-o') + 1])}"
        with workspace.opened(output, keep=True) as scratch, reporting(scratch):
            link_stage.link(linker, words, scratch)
