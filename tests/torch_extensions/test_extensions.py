"""hipify_build.torch, against stand-ins for PyTorch's GPU builds. The sources keep to its lightest headers."""

import os
import re
import sys
from pathlib import Path

import pytest

from hipify_build._base.presented import CUDA_RELEASE
from hipify_build._frontends.env import torch_hook
from support import stand_in_torch
from support.cmake import kernel
from support.toolchains import REPO, run

SETUP = """
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension
from hipify_build.torch import CUDAExtension

nvcc = ["-O2", "--use_fast_math", "-gencode", "arch=compute_80,code=sm_80", "--threads", "4", "-DUSE_CUDA,TWO=2",
        "-U__CUDA_NO_HALF_OPERATORS__"]
extension = CUDAExtension("app", ["src/module.cpp", "src/cuda/a.cu"], include_dirs=["include"],
                          extra_compile_args={"cxx": ["-DHOST"], "nvcc": nvcc})
setup(name="app", packages=[], ext_modules=[extension], cmdclass={"build_ext": BuildExtension})
"""
MODULE = """#include <Python.h>
#include "answer.h"
#define TEXT_OF(name) #name
#define TEXT(name) TEXT_OF(name)
#define INIT_OF(name) PyInit_##name
#define INIT(name) INIT_OF(name)
PyMODINIT_FUNC INIT(TORCH_EXTENSION_NAME)() {
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, TEXT(TORCH_EXTENSION_NAME)};
  PyObject* module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "answer", answer(cudaSuccess));
  return module;
}
"""
FILES = {
    "setup.py": SETUP,
    "include/answer.h": "#include <cuda_runtime_api.h>\nint answer(cudaError_t);",
    "src/module.cpp": MODULE,
    "src/cuda/a.cu": '#include "value.cuh"\nint answer(cudaError_t) { return VALUE; }\n'
    + kernel("a", "*x = warpSize;"),
    "src/cuda/value.cuh": "#define VALUE 41",
}
BUILD = ("setup.py", "build_ext", "--inplace")


@pytest.fixture(scope="module")
def rocm_torch(torch_folder, tmp_path_factory, system_rocm):
    return stand_in_torch.make(torch_folder, tmp_path_factory.mktemp("rocm-torch"), hip="5.2.0")


def python(project, torch, *arguments, check=True, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HIPIFY_")}
    environment |= {"PYTHONPATH": f"{REPO}:{torch}", "PYTORCH_ROCM_ARCH": "gfx90a", "MAX_JOBS": "1"}
    environment |= {"HIPIFY_CACHE_DIR": str(Path(torch, "cache"))} | variables
    return run(sys.executable, *arguments, cwd=project.root, env=environment, check=check)


def compiled(result):
    return {Path(found[1]).name: found[0].split() for found in re.finditer(r"(?m)^.* -c (\S+) -o .*$", result.stdout)}


def test_one_import_ports_an_extension_and_a_rebuild_follows_each_change(project, rocm_torch):
    torchs = "#include <c10/cuda/CUDAException.h>\n#include <c10/util/Half.h>\n"
    project.write({**FILES, "src/cuda/a.cu": torchs + FILES["src/cuda/a.cu"]})
    commands = compiled(python(project, rocm_torch, *BUILD))
    wanted = {"--offload-arch=gfx90a", "-fgpu-flush-denormals-to-zero", "-DUSE_CUDA", "-DTWO=2"}
    assert wanted | {"-U__HIP_NO_HALF_OPERATORS__"} <= {*commands["a.cu"]}
    assert "-DHOST" in commands["module.cpp"] and "-DHOST" not in commands["a.cu"]
    beside = {str(path.relative_to(project.root)) for path in project.root.glob("[is]*/**/*.*")}
    assert beside == FILES.keys() - {"setup.py"}
    assert "warpSize;" not in next(project.root.glob("build/**/rocm/a.cu")).read_text()

    project.write({"src/cuda/a.cu": FILES["src/cuda/a.cu"]})
    assert [*compiled(python(project, rocm_torch, *BUILD))] == ["a.cu"]
    assert [*compiled(python(project, rocm_torch, *BUILD))] == []
    project.write({"src/cuda/value.cuh": "#define VALUE 42"})
    assert [*compiled(python(project, rocm_torch, *BUILD))] == ["a.cu"]
    assert [*compiled(python(project, rocm_torch, *BUILD, PYTORCH_ROCM_ARCH="gfx1030"))] == ["a.cu"]
    assert b"gfx1030" in next(project.root.glob("app.*.so")).read_bytes()
    assert python(project, rocm_torch, "-c", "import torch, app; print(app.answer)").stdout == "42\n"


@pytest.mark.parametrize("module", ["hipify_build.torch", "torch.utils.cpp_extension"])
def test_a_setup_that_looks_for_cuda_finds_it_and_links_its_libraries(project, rocm_torch, module):
    setup = f"""if True:
        import subprocess
        from setuptools import setup
        from {module} import BuildExtension, CUDAExtension, CUDA_HOME
        assert b"release 1" in subprocess.check_output([CUDA_HOME + "/bin/nvcc", "-V"])
        extension = CUDAExtension("app", ["src/module.cpp", "src/cuda/a.cu"], libraries=["cuda", "nvrtc"],
                                  include_dirs=["include", CUDA_HOME + "/include"],
                                  extra_compile_args=dict(cxx=[], nvcc=["--offload-arch=native"]))
        setup(name="app", packages=[], ext_modules=[extension], cmdclass=dict(build_ext=BuildExtension))
    """
    wrong_view = f"#if{'n' * (module == 'hipify_build.torch')}def USE_ROCM\n#error\n#endif\n"
    project.write({**FILES, "setup.py": setup, "include/answer.h": wrong_view + FILES["include/answer.h"]})
    install = ("-m", "pip", "install", "--no-deps", "--no-index", "--target", "site", ".")
    if module == "hipify_build.torch":
        python(project, rocm_torch, *install, "--no-build-isolation")
    else:
        python(project, rocm_torch, "-m", "hipify_build._frontends.env.main", sys.executable, *install)
    library = next(project.root.glob("site/app.*.so")).read_bytes()
    assert b"gfx90a" in library and b"libcuda" not in library
    assert python(project, rocm_torch, "-c", "import torch, sys; sys.path += ['site']; import app").returncode == 0


def test_separate_device_code_is_linked(project, rocm_torch):
    setup = SETUP.replace('"-O2"', '"-rdc=true"').replace('a.cu"]', 'a.cu", "src/cuda/b.cu"], dlink=True')
    caller = FILES["src/cuda/a.cu"] + "__device__ int far();\n" + kernel("caller", "*x = far();")
    project.write({**FILES, "setup.py": setup, "src/cuda/a.cu": caller})
    for value in (0x12345678, 0x23456789):
        project.write({"src/cuda/b.cu": f"__device__ int far() {{ return {value}; }}"})
        python(project, rocm_torch, *BUILD)
        assert value.to_bytes(4, "little") in next(project.root.glob("app.*.so")).read_bytes()
    assert python(project, rocm_torch, "-c", "import torch, app; print(app.answer)").stdout == "41\n"


def test_load_builds_again_only_what_has_changed(project, rocm_torch):
    script = """if True:
        from pathlib import Path
        from hipify_build.torch import load, load_inline
        def answer():
            sources = ["src/module.cpp", "src/cuda/a.cu"]
            return load("app", sources, None, ["-O1 -lineinfo"], extra_include_paths=["include"], verbose=True).answer
        print("answers", answer(), answer())
        Path("src/cuda/value.cuh").write_text("#define VALUE 42")
        print("answers", answer())
        try:
            load_inline("broken", "", cuda_sources="int x = undeclared;", no_implicit_headers=True)
        except RuntimeError as error:
            print(error)
    """
    said = python(project.write(FILES), rocm_torch, "-c", script, TORCH_EXTENSIONS_DIR=str(project.root / "cache"))
    first, second, rest = said.stdout.split("answers ")
    assert (first.count(" -MF "), second.count(" -MF ")) == (2, 2) and "-gline-tables-only" in first
    assert second.startswith("41 41\n") and rest.startswith("42\n") and "cuda.cu:1:9: error" in rest


@pytest.mark.parametrize(
    ("files", "variables", "said"),
    [
        ({}, {"PYTORCH_ROCM_ARCH": ""}, "name the ones to build for"),
        ({"src/module.cpp": "// !!! This is a file automatically generated by hipify!!!\n"}, {}, "Delete it"),
    ],
)
def test_a_build_that_cannot_be_right_stops_with_a_remedy(project, rocm_torch, files, variables, said):
    result = python(project.write(FILES | files), rocm_torch, *BUILD, check=False, **variables)
    assert result.returncode and said in result.stderr and "Traceback" not in result.stderr


def test_with_a_cuda_torch_the_commands_are_its_own(project, torch_folder, tmp_path, nvcc):
    release = re.search(r"release ([\d.]+)", run(nvcc, "--version").stdout)[1]
    torch = stand_in_torch.make(torch_folder, tmp_path / "cuda-torch", cuda=release)
    # A ninja that builds nothing, so the link fails once the commands are written.
    project.write({**FILES, "../bin/ninja": "#!/bin/sh\n"})
    (tmp_path / "bin/ninja").chmod(0o755)
    commands = []
    for module in ("hipify_build.torch", "torch.utils.cpp_extension"):
        project.write({"setup.py": re.sub(r"from \S*torch\S*", f"from {module}", SETUP)})
        python(project, torch, *BUILD, check=False, PATH=f"{tmp_path}/bin:{os.environ['PATH']}")
        (written,) = project.root.glob("build/*/build.ninja")
        commands.append(written.read_text())
        written.unlink()
    assert commands[0] == commands[1] and "bin/nvcc" in commands[0] and "--use_fast_math" in commands[0]


def test_torch_is_optional(project, tmp_path):
    result = python(project, tmp_path, "-S", "-c", "import hipify_build.torch", check=False)
    assert "hipify_build.torch needs PyTorch" in result.stderr


def test_the_hook_keeps_the_users_sitecustomize_and_other_projects_isolation(project, monkeypatch):
    monkeypatch.chdir(project.write({"extension/setup.py": SETUP, "own/sitecustomize.py": "print('own')"}).root)
    assert torch_hook.variables(["pip", "install", "./extension[test]"], {})["PIP_NO_BUILD_ISOLATION"] == "0"
    variables = torch_hook.variables(["pip", "install", "."], {"PYTHONPATH": "own"})
    assert [*variables] == ["PYTHONPATH"]
    assert run(sys.executable, "-c", "", env=os.environ | variables).stdout == "own\n"


def test_a_build_sees_an_nvidia_gpu_and_installed_packages_do_when_asked(project, rocm_torch):
    view = """if True:
        import torch
        from torch.utils import cpp_extension
        def view():
            return torch.version.cuda, torch.version.hip, bool(cpp_extension.ROCM_HOME), torch.cuda.get_arch_list()
    """
    setup = f"""{view}
        import os, hipify_build.torch, installed
        print(*view(), torch.cuda.is_available(), torch.cuda.get_device_capability(0), end=" ")
        print(os.environ["TORCH_CUDA_ARCH_LIST"])
        print(torch.cuda.get_device_properties(torch.cuda.current_device()).major, end=" ")
        print(*cpp_extension._get_cuda_arch_flags())
        print(*installed.view()[:3])
        hipify_build.torch.show_nvidia_gpu("installed")
        print(*installed.view())
    """
    project.write({"setup.py": setup, "site-packages/installed.py": view})
    command = ("-m", "hipify_build._frontends.env.main", sys.executable, "setup.py")
    said = python(project, rocm_torch, *command, PYTHONPATH=f"{REPO}:{rocm_torch}:site-packages", ROCM_HOME="/usr")
    shown = "{}.{} None False ['sm_80']".format(*CUDA_RELEASE)
    arch = "8 -gencode=arch=compute_80,code=sm_80"
    assert said.stdout.splitlines() == [f"{shown} True (8, 0) 8.0", arch, "None 5.2.0 True", shown]
