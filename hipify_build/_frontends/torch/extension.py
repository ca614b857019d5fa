"""Extensions that setuptools builds."""

import os
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from hipify_build._base.errors import HipifyError
from hipify_build._frontends.torch import cuda_home
from hipify_build._frontends.torch.compile_commands import GPU_LIBRARIES, Objects, Recipe, find_rocm
from hipify_build._frontends.torch.ninja import Build
from hipify_build._frontends.torch.tree import is_for_gpu_compiler


def cuda_extension(cpp_extension: Any, name: str, sources: list[str], *arguments: Any, **options: Any) -> Any:
    """It lists the CUDA sources, as an sdist must. They are translated when it is built."""
    options.pop("dlink", None)  # the flags say whether device code is to be linked
    libraries = [*options.pop("libraries", ()), *options.pop("dlink_libraries", ()), *GPU_LIBRARIES]
    return cpp_extension.CppExtension(name, sources, *arguments, libraries=libraries, **options)


def teach_build_extension(cpp_extension: Any) -> None:
    """PyTorch's own class is changed, since projects derive from it, and often import it on another line."""
    command_class = cpp_extension.BuildExtension
    build_all, build_one = command_class.build_extensions, command_class.build_extension

    def build_extensions(command: Any) -> None:
        if not cpp_extension.IS_HIP_EXTENSION:  # PyTorch looks for ROCm in fewer places, and would ask for CUDA
            cpp_extension.ROCM_HOME, cpp_extension.IS_HIP_EXTENSION = find_rocm().root, True
        build_all(command)

    def build_extension(command: Any, extension: Any) -> None:
        if GPU_LIBRARIES[-1] in extension.libraries or any(map(is_for_gpu_compiler, map(str, extension.sources))):
            _build(cpp_extension, command, extension)
        else:
            build_one(command, extension)

    command_class.build_extensions = _with_setuptools_errors(build_extensions)
    command_class.build_extension = _with_setuptools_errors(build_extension)
    # It would turn -DUSE_CUDA into -DUSE_HIP, while the sources keep the name.
    command_class._hipify_compile_flags = lambda command, extension: None


def _with_setuptools_errors(method: Any) -> Any:
    """setuptools prints these without a traceback, and passes over them for an optional extension."""

    def wrapped(*arguments: Any) -> None:
        try:
            method(*arguments)
        except HipifyError as error:
            raise import_module("setuptools.errors").CompileError(f"hipify-build: {error}") from None

    return wrapped


def _build(cpp_extension: Any, command: Any, extension: Any) -> None:
    given = extension.extra_compile_args
    host, nvcc = (given["cxx"], given["nvcc"]) if isinstance(given, dict) else (given, given)
    archives = [f"{folder}/lib{name}.a" for folder in extension.library_dirs for name in extension.libraries]
    recipe = Recipe(
        root=os.getcwd(),
        sources=[*map(str, extension.sources)],
        preprocessor_flags=[*_preprocessor_flags(command.compiler, extension), *["-g"] * bool(command.debug)],
        host_flags=[*command.compiler.compiler_so[1:], *map(str, host)],
        nvcc_flags=[*map(str, nvcc)],
        prebuilt=[*filter(os.path.isfile, (*map(str, extension.extra_objects), *archives))],
    )
    folder = os.path.join(command.build_temp, "hipify", extension.name)
    objects = Objects(cpp_extension, recipe, folder)
    Build(objects.steps, folder).run(verbose=True)
    link_flags = [*(f"-l{name}" for name in extension.libraries), *map(str, extension.extra_link_args)]
    command.compiler.force = True  # its own test of age misses a change of flags or libraries
    command.compiler.link_shared_object(
        [*objects.outputs, *extension.extra_objects],
        command.get_ext_fullpath(extension.name),
        libraries=[name for name in command.get_libraries(extension) if name not in GPU_LIBRARIES],
        library_dirs=[*cuda_home.library_dirs(link_flags), *map(str, extension.library_dirs)],
        runtime_library_dirs=extension.runtime_library_dirs,
        extra_postargs=[*extension.extra_link_args, *objects.link_flags()],
        debug=command.debug,
        target_lang="c++",
    )


def _preprocessor_flags(compiler: Any, extension: Any) -> Iterator[str]:
    for name, *value in (*extension.define_macros, *((name,) for name in extension.undef_macros), *compiler.macros):
        yield f"-U{name}" if not value else f"-D{name}" if value[0] is None else f"-D{name}={value[0]}"
    yield from (f"-I{folder}" for folder in (*extension.include_dirs, *compiler.include_dirs))
