"""The sample as ROCm 6.4 builds it: what it links, what its machine code is, and what that computes on an emulator."""

import re

import numpy
import pytest

from support import gpu_kernels, runners

from . import builds, device_code
from .arrays import DTYPES, layer_norm_inputs, random

ARCHITECTURES = ["gfx942", *["gfx1100"] * runners.has_runner("gfx1100")]  # the wheel has gfx90a and gfx1030


@pytest.fixture(scope="module")
def module(built_once, reference_rocm):
    definitions = (f"-DHIPIFY_GPU_TARGETS={';'.join(ARCHITECTURES)}", "-DCMAKE_BUILD_TYPE=None")
    folder = built_once(
        "reference", lambda at: builds.build_with_cmake(reference_rocm, at, *definitions, "-DSAMPLE_PROFILING=ON")
    )
    (module,) = folder.glob("build/_native*.so")
    return module


@pytest.fixture(scope="module")
def code_objects(module):
    """{architecture: [a file for each source]}"""
    files = {}
    for architecture, images in device_code.amd_code_objects(module).items():
        files[architecture] = [module.with_name(f"{architecture}-{index}.co") for index in range(len(images))]
        for path, image in zip(files[architecture], images, strict=True):
            path.write_bytes(image)
    return files


def with_module(rocm, module, code):
    python = ("env", f"PYTHONPATH={module.parent}", "LD_BIND_NOW=1", "python3")
    return rocm.run(*python, "-c", f"import _native; {code}").stdout


def test_it_links_and_loads_with_hipblas(reference_rocm, module):
    if not reference_rocm.has_header("hipblas/hipblas.h"):
        pytest.skip("hipBLAS is not installed")
    assert "libhipblas" in device_code.needed_libraries(module)
    assert "'blas'" in with_module(reference_rocm, module, "print(_native.Gemm.requirements(_native.DType.float16))")


def test_a_range_loads_roctx(reference_rocm, module):
    code = "_native.push_range('a'); _native.pop_range(); print(open('/proc/self/maps').read())"
    assert "libroctx64" in with_module(reference_rocm, module, code)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_no_scratch_memory_and_128_bit_loads(reference_rocm, code_objects, architecture):
    kernels = device_code.amd_kernels(*(path.read_bytes() for path in code_objects[architecture]))
    assert device_code.count_kernels(kernels) == device_code.KERNELS
    assert {(k[".private_segment_fixed_size"], k[".uses_dynamic_stack"]) for k in kernels.values()} == {(0, False)}

    objdump = '"$("$(hipconfig --hipclangpath)"/clang++ -print-prog-name=llvm-objdump)" -d "$@"'
    listing = reference_rocm.run("env", "HIP_PLATFORM=amd", "sh", "-c", objdump, "-", *code_objects[architecture])
    bodies = dict(re.findall(r"^\w+ <(\w+)>:\n((?:\t.*\n)+)", listing.stdout, re.MULTILINE))
    widest = [symbol for symbol in kernels if device_code.is_widest(symbol)]
    assert len(widest) == 14
    for symbol in widest:
        assert set(re.findall(r"(?:global|flat)_(?:load|store)_(\w+)", bodies[symbol])) in ({"dwordx4"}, {"b128"}), (
            symbol
        )


_SQUARE_ON_TENSOR_CORES = """
import itertools, pathlib, sys, _native
data = bytearray(pathlib.Path(sys.argv[1]).read_bytes())
a, out = _native.Buffer(len(data)), _native.Buffer(len(data))
a.upload(data)
for transposes in itertools.product([False, True], repeat=2):
    gemm = _native.Gemm(out.address, a.address, a.address, 48, 48, 48, *transposes)
    gemm.launch_of(_native.DType.float16, "tensor_core").run()
    out.download(data)
    print(data.hex())
"""


@pytest.mark.parametrize("gpu", ["gfx942", "gfx1100"])
def test_the_tensor_core_gemm_on_the_matrix_cores(reference_rocm, module, gpu, tmp_path):
    """Nine tiles leave the last warp alone in its wavefront."""
    a = numpy.random.default_rng(8).integers(-4, 5, (48, 48)).astype("float16")
    a.tofile(tmp_path / "a")
    python = ("env", f"PYTHONPATH={module.parent}", *runners.runner(gpu), "python3", "-c", _SQUARE_ON_TENSOR_CORES)
    products = reference_rocm.run(*python, tmp_path / "a").stdout.split()
    actual = numpy.frombuffer(bytes.fromhex("".join(products)), "float16").reshape(4, 48, 48)
    numpy.testing.assert_array_equal(actual, [a @ a, a @ a.T, a.T @ a, a.T @ a.T])


_ATTEND_TO_ITSELF = """
import pathlib, sys, _native
data = bytearray(pathlib.Path(sys.argv[1]).read_bytes())
x, out = _native.Buffer(len(data)), _native.Buffer(len(data))
x.upload(data)
_native.Attention(out.address, *[x.address] * 3, 256, 128, 64).launch_of(_native.DType.float16, "tensor_core").run()
out.download(data)
print(data.hex())
"""


@pytest.mark.parametrize("gpu", ["gfx942", "gfx1100"])
def test_attention_on_the_matrix_cores(reference_rocm, reference, module, gpu, tmp_path):
    x = random("float16", (2, 128, 64))[0] / 2
    x.tofile(tmp_path / "x")
    python = ("env", f"PYTHONPATH={module.parent}", *runners.runner(gpu), "python3", "-c", _ATTEND_TO_ITSELF)
    actual = numpy.frombuffer(bytes.fromhex(reference_rocm.run(*python, tmp_path / "x").stdout), "float16")
    assert reference.matches(
        actual.reshape(x.shape), reference.attention(x, x, x), reference.ATTENTION_ERROR["float16"]
    )


@pytest.fixture(scope="module")
def emulate(reference_rocm, code_objects):
    """Run the gfx942 kernel whose symbol has `part` in it as one block, which then strides over the rows."""
    homes = {symbol: path for path in code_objects["gfx942"] for symbol in device_code.amd_kernels(path.read_bytes())}

    def launch(part, block, *arguments):
        (symbol,) = (symbol for symbol in homes if part in symbol)
        gpu_kernels.launch(reference_rocm, homes[symbol], symbol, 1, block, arguments)

    return launch


def mangled(dtype, *numbers):
    return f"I{'f' if dtype == 'float32' else '6__half'}{''.join(f'Li{number}E' for number in numbers)}E"


@pytest.mark.parametrize("dtype", DTYPES)
def test_skip_layer_norm_as_gfx942_code(fk, reference, emulate, dtype):
    for variant in fk.variants("skip_layer_norm", dtype):
        numbers = [int(number) for number in re.findall(r"\d+", variant)]
        block, width = numbers or (256, 1)
        hidden = (block + 5) * width
        inputs = layer_norm_inputs(dtype, 2, hidden)
        out = numpy.full_like(inputs[0], numpy.nan)
        kernel = f"skip_layer_norm_{'packed' if numbers else 'plain'}{mangled(dtype, *numbers)}"
        emulate(kernel, block, out, *inputs, numpy.uint32(2), numpy.uint32(hidden), numpy.float32(1e-5))
        assert reference.matches(out, reference.skip_layer_norm(*inputs)), variant


@pytest.mark.parametrize("dtype", DTYPES)
def test_softmax_as_gfx942_code(reference, emulate, dtype):
    widest = 16 // numpy.dtype(dtype).itemsize
    for width, hidden in [(1, 13), (1, 129), (widest, 65 * widest)]:
        input = 3 * random(dtype, (5, hidden))[0]
        out = numpy.full_like(input, numpy.nan)
        emulate(f"softmax_wavefront{mangled(dtype, width)}", 256, out, input, numpy.uint32(5), numpy.uint32(hidden))
        assert reference.matches(out, reference.softmax(input)), (width, hidden)


def test_fast_gelu_and_gemm_stride_over_more_work_than_their_grid(reference, emulate):
    input, bias, a, b = random("float32", (3, 400), 400, (3, 17), (18, 3))
    out = numpy.full_like(input, numpy.nan)
    emulate(f"fast_gelu{mangled('float32', 4)}", 256, out, input, bias, numpy.uint32(input.size), numpy.uint32(400))
    assert reference.matches(out, reference.fast_gelu(input, bias))

    out = numpy.full((17, 18), numpy.nan, "float32")
    emulate(f"gemm_tiled{mangled('float32', 16)}", 256, out, a, b, *numpy.uint32([17, 18, 3]), numpy.True_, numpy.True_)
    assert reference.matches(out, reference.gemm(a, b, transa=True, transb=True))
