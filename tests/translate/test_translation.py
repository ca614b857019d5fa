import codecs
import os
import sys

import pytest

from hipify_build._base.limits import FILE_SIZE
from support.toolchains import REPO, run


def body(path):
    return path.read_bytes().partition(b'#line 1 "')[2].partition(b"\n")[2]


@pytest.mark.parametrize(
    "text",
    [
        "// cudaFree(p)\n/* cudaFree\n(p) */",
        'puts("cudaFree \\" cudaFree");',
        'auto s = R"x(cudaFree )" cudaFree\n)x";',
        'auto s = u8R"(" cudaFree)";',
        "// spliced \\\ncudaFree(p);",
        "my_cudaFree(p); cudaFreeAll(p); écudaFree(); $cudaFree;",
        "std::max(v, 0.25f); std::exp(x); std::logic_error e;",
        "tile<float, 16><<<dim3(n, 2), 64>>>(p);\n#define GO(k) k<<<1, 2>>>()",
        "#include <hip/device_functions.h>\n#include <vendor/cuda/cudaFree.h>",
    ],
)
def test_look_alikes_survive(project, text):
    assert body(project.translate(text)) == text.encode()


@pytest.mark.parametrize(
    "before",
    [
        b"int n = 1'000'000; ",
        b"int n = 0xF'F, c = '\"'; ",
        b"switch (c) { case'\"': ",
        b"#error don't\n",
        b"#if 0\nit isn't 'so\n\"open\n#endif\n",
        b'auto s = "\\\\"; ',
        b'auto s = FOOR"(";',
        b"/* *\\\n/ ",
        b"/***/ /*/ */ ",
        b"// one\r\nint x;\r\n",
        "// Größe 5 µs\n".encode(),
        "// Größe\n".encode("latin-1"),
        '// 表\nputs("ソ"); '.encode("shift_jis"),
        b"int big[] = {" + b"0x1f, " * 500_000 + b"};\n",
    ],
    ids=lambda before: repr(before[:20]),
)
def test_code_is_found_after_awkward_text_and_every_other_byte_survives(project, before):
    assert body(project.translate(before + b"cudaFree(p);")) == before + b"hipFree(p);"


def test_a_spliced_name_is_translated_and_later_lines_keep_their_numbers(project):
    assert body(project.translate("cuda\\\nFree(p);\nx")) == b"hipFree\\\n(p);\nx"
    assert body(project.translate("#define F cuda\\\nFree(p)\nx")) == b"#define F hipFree\\\n(p)\nx"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_marked_and_wide_files_compile(project, system_rocm, encoding):
    output = project.translate(
        "#include <cuda_runtime.h>\n// µ\nint f() { return cudaFree(0); }".encode(encoding), "k.cpp"
    )
    assert output.read_bytes().count(codecs.BOM_UTF8) == (encoding == "utf-8-sig")
    assert "// µ\nint f() { return hipFree(0); }" in output.read_text()
    run("g++", "-fsyntax-only", "-D__HIP_PLATFORM_AMD__", "-I", project.out, output)


def test_the_locale_does_not_matter(project):
    project.write({"src/größe.cu": "// Größe\n__NV_E4M3"})
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONPATH": str(REPO)}
    assert "fp8-format" in run(sys.executable, "-m", "hipify_build", "src", cwd=project.root, env=environment).stdout
    assert "// Größe" in project.output("src/größe.cu")
    project.write({"list.txt": "größe.cu"})
    command = (sys.executable, "-m", "hipify_build", "src", "--exclude-from", "list.txt")
    assert "1 excluded" in run(*command, cwd=project.root, env=environment).stdout


def test_a_file_over_the_limit_is_refused(project):
    os.truncate(project.write({"src/huge.cu": ""}).root / "src/huge.cu", FILE_SIZE.most + 1)
    assert "src/huge.cu is over the limit of 67,108,864 bytes" in project.cli("src", expect=1).err
    project.cli("src", "--exclude", "huge.cu", "--dry-run")


def test_the_users_names_win(project):
    settings = """
        rename = { cudaFree = "myFree", CudaKernel = "RocmKernel" }
        keep = ["cudaMalloc"]
        headers = { "cuda_runtime.h" = "mine.h", "gone.h" = "" }
    """
    text = '#include <cuda_runtime.h>\n#include "gone.h"\ncudaFree cudaMalloc cudaMemset CudaKernel CudaKernels'
    expected = b"#include <mine.h>\n#include <stddef.h>\nmyFree cudaMalloc hipMemset RocmKernel CudaKernels"
    assert body(project.translate(text, settings=settings)) == expected


def test_a_word_is_renamed_only_in_the_projects_own_names(project):
    own = "namespace cuda { CudaKernel kCudaX CUDA_CALL ToCudaType CUDAStream my_cuda_call cuda::f }"
    other = 'barracuda cudart_shim CUDNN_VERSION cudaCtxResetPersistingL2Cache CudaKept "CudaKernel" // cuda'
    output = project.translate(
        f"{own} cudaFree {other}", settings='rename-words = { cuda = "rocm" }\nkeep = ["CudaKept"]'
    )
    renamed = "namespace rocm { RocmKernel kRocmX ROCM_CALL ToRocmType ROCMStream my_rocm_call rocm::f }"
    assert body(output).decode() == f"{renamed} hipFree {other}"


def test_translating_twice_equals_translating_once(project, tmp_path):
    project.write(
        {"src/cuda/a.cu": '#include "b.h"\nint x = __shfl_sync(~0u, warpSize, 0);', "src/cuda/b.h": "cudaFree"}
    )
    project.cli("src")
    project.cli(project.out, "--root", project.out, "-o", tmp_path / "again")
    for name in ("src/rocm/a.cu", "src/rocm/b.h"):
        texts = ((tmp_path / "again" / name).read_text(), project.output(name))
        again, once = ([line for line in text.splitlines() if line[:3] not in ("", "/* ", "#li")] for text in texts)
        assert again == once


@pytest.mark.parametrize("name", ['a "b" $c #d [e] é.cpp', "back\\slash??=.cpp"])
def test_errors_name_the_original_whatever_it_is_called(project, name):
    output = project.translate("\n\n#error here\n", name)
    assert f"\nsrc/{name}:3:" in "\n" + run("g++", "-trigraphs", "-fsyntax-only", output, check=False).stderr
