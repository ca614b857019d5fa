"""What takes the place of the names in `torch.utils.cpp_extension`."""

from functools import cache, partial
from typing import Any

from hipify_build._frontends.torch import extension, jit, nvidia_view
from hipify_build._frontends.torch.cuda_home import cuda_home


@cache
def for_installed_torch(cpp_extension: Any) -> dict[str, Any]:
    """Nothing, unless PyTorch is a ROCm build. Its BuildExtension then learns to build what these return."""
    if not cpp_extension.torch.version.hip:
        return {}
    extension.teach_build_extension(cpp_extension)
    return {
        "CUDAExtension": partial(extension.cuda_extension, cpp_extension),
        "load": jit.loader(cpp_extension, cpp_extension.load),
        "load_inline": jit.loader(cpp_extension, cpp_extension.load_inline),
    }


def replace_in(cpp_extension: Any) -> None:
    """For hipify-env, under which a project imports PyTorch's own module."""
    vars(cpp_extension).update(for_installed_torch(cpp_extension), CUDA_HOME=cuda_home())
    nvidia_view.show_in_cpp_extension(cpp_extension)
