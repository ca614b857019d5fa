"""The shipped tables, against the vendors' headers and against hipify-perl."""

import re
from pathlib import Path

import pytest

from hipify_build._translate.lex.scanner import mask
from hipify_build._vocabulary import cuda_names
from support.toolchains import REPO, run
from tools.vocabulary.output import PACKAGE, read_table

RENAMES = dict(read_table(PACKAGE, "renames"))
BRIDGED = {name.decode() for name in cuda_names.bridged_api()}
CORE_HEADERS = ["cuda", "cuda_runtime", "cuda_runtime_api"]
CORE_HEADERS += [f"{part}_types" for part in ("driver", "texture", "surface", "library")]

# Why we differ from hipify-perl on a runtime or driver name, where its target exists in ROCm 6.4.
DISAGREEMENTS = {
    "HIP has one attribute for all dimensions, so this one would get the width": (
        r"cudaDevAttrMax(Surface|Texture)\w+(Height|Depth|Pitch)(Alt)?|CU_DEVICE_ATTRIBUTE_MAXIMUM_\w+_(HEIGHT|DEPTH|PITCH)\w*"
    ),
    "the parameters differ": r"cudaGetDriverEntryPoint|cu(da)?DeviceGetTexture1DLinearMaxWidth|cuGraph\w*MemsetNode\w*",
    "another meaning": r"CUDA_R_8F_UE4M3|cudaDevAttrReserved94|\w+(GpuOverlap|GPU_OVERLAP)|CU_JIT_NUM_INPUT_TYPES",
    "its target is a stub, is not exported, or wants HIP's names": (
        r"cuCtx(Synchronize|GetFlags|[GS]etCacheConfig)|cuMemMapArrayAsync|cuGetProcAddress\w*"
        r"|\w+Graph\w*ExternalSemaphores\w+|\w+GetMappedMipmappedArray"
    ),
    "ours is in ROCm 5 too, and not deprecated there": r"cudaHostAlloc|cuMemHostAlloc",
    "CUDA's name is a tag, so ours can follow `struct` or `enum` too": (
        r"cudaExternal(Memory|Semaphore)\w+(Desc|Type|Params)|cudaGraphicsResource|CUgraphicsResource_st|cudaLaunchParams"
    ),
}


@pytest.fixture(scope="module")
def core_names(nvcc):
    folder = Path(re.search(r'INCLUDES="-I([^"]+)"', run(nvcc, "--dryrun", "-c", "-x", "cu", "-").stderr)[1])
    code = b"".join(mask((folder / f"{name}.h").read_bytes()) for name in CORE_HEADERS).decode("latin-1")
    return set(re.findall(r"\b(?:cuda[A-Z]|cu[A-Z]|CU)\w+", code))


@pytest.fixture(scope="module")
def hip_names(reference_rocm):
    return set(reference_rocm.run("grep", "-rhoE", r"\w*(hip|HIP|texture)\w*", "/usr/include/hip").stdout.split())


def test_most_of_the_runtime_and_driver_translate(core_names, hip_names):
    assert len(core_names) > 3200
    assert sum(name in BRIDGED or RENAMES.get(name) in hip_names for name in core_names) >= 2200
    lacking = {name for name in core_names & RENAMES.keys() if RENAMES[name] not in hip_names}
    assert {cuda_names.first_releases().get(name.encode()) for name in lacking} == {b"7.2"}


def test_each_disagreement_with_hipify_perl_has_a_reason(reference_rocm, core_names, hip_names):
    script = reference_rocm.run("sed", "-n", "/^sub simpleSubstitutions/,/^}/p", "/usr/bin/hipify-perl").stdout
    theirs = {old: new for old, new in re.findall(r'subst\("(\w+)", "(\w+)"', script) if old in core_names}
    assert len(theirs) > 1900
    explained = re.compile("|".join(DISAGREEMENTS.values()))
    different = {old for old, new in theirs.items() if new in hip_names and new != RENAMES.get(old)} - BRIDGED
    assert {old: (RENAMES.get(old), theirs[old]) for old in different if not explained.fullmatch(old)} == {}


def test_translating_twice_changes_nothing_more():
    assert RENAMES.keys().isdisjoint(RENAMES.values())
    assert cuda_names.unsupported().isdisjoint([*cuda_names.renames(), *cuda_names.renames().values()])


@pytest.mark.parametrize(
    ("cuda", "hip"),
    [
        ("cudaMalloc", "hipMalloc"),
        ("cudaDeviceProp", "hipDeviceProp_t"),
        ("cudaThreadSynchronize", "hipDeviceSynchronize"),
        ("cudaDevAttrComputeCapabilityMajor", "hipDeviceAttributeComputeCapabilityMajor"),
        ("CUDA_SUCCESS", "hipSuccess"),
        (
            "CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED",
            "hipDeviceAttributeVirtualMemoryManagementSupported",
        ),
        ("CUstream_st", "ihipStream_t"),
        ("cuLaunchKernel", "hipModuleLaunchKernel"),
        ("cuMemcpy2D", "hipMemcpyParam2D"),
        ("cuGetErrorString", "hipDrvGetErrorString"),
        ("cuOccupancyMaxActiveBlocksPerMultiprocessor", "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor"),
        ("nvrtcGetPTX", "hiprtcGetCode"),
        ("nv_bfloat16", "__hip_bfloat16"),
        ("make_cuDoubleComplex", "make_hipDoubleComplex"),
        ("cublasSgemm_v2", "hipblasSgemm"),
        ("cublasLtMatmul", "hipblasLtMatmul"),
        ("curandStatePhilox4_32_10_t", "hiprandStatePhilox4_32_10_t"),
        ("CUFFT_INVERSE", "HIPFFT_BACKWARD"),
        ("cusparseSpMV", "hipsparseSpMV"),
        ("cusolverDnDgetrf", "hipsolverDnDgetrf"),
        ("cudnnBatchNormalizationForwardInference", "miopenBatchNormalizationForwardInference"),
        ("CUDNN_CROSS_CORRELATION", "miopenConvolution"),
    ],
)
def test_renames(cuda, hip):
    assert RENAMES[cuda] == hip


@pytest.mark.parametrize("name", ["cuMemMapArrayAsync", "cudnnConvolutionForward", "CUDNN_CONVOLUTION"])
def test_look_alikes_with_another_meaning_are_unsupported(name):
    assert name.encode() in cuda_names.unsupported()


@pytest.mark.parametrize(
    "name",
    ["CUDA_VERSION", "CUDART_VERSION", "CUDNN_VERSION", "CUBLAS_VER_MAJOR", "cudaStream", "cudaCheck", "ncclAllReduce"],
)
def test_versions_and_a_projects_own_names_are_in_neither_table(name):
    assert name not in RENAMES and name.encode() not in cuda_names.unsupported()


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("cuda_runtime.h", "hip/hip_runtime.h"),
        ("nccl.h", "rccl/rccl.h"),
        ("cub/block/block_scan.cuh", "hipify/libraries/cub.h"),
        ("cooperative_groups/reduce.h", "hipify/warp/cooperative_groups.h"),
        ("thrust/sort.h", "thrust/sort.h"),
        ("thrust/system/cuda/execution_policy.h", "thrust/system/hip/execution_policy.h"),
        ("cuda/std/limits", "limits"),
        ("mma.h", "hipify/matrix/wmma.h"),
        ("cupti.h", ""),
        ("cub", None),
        ("cuda/kernels.h", None),
        ("cuda_utils.h", None),
        ("CL/cl.h", None),
    ],
)
def test_headers(name, header):
    assert cuda_names.toolkit_header(name) == header


def test_every_support_header_in_the_table_ships():
    table = (REPO / "hipify_build/data/vocabulary/headers.txt").read_text()
    named = set(re.findall(r"hipify/\S+", table))
    assert len(named) > 10
    assert [name for name in named if not (REPO / "hipify_build/include" / name).is_file()] == []


@pytest.mark.parametrize("table", ["renames", "unsupported", "headers", "since"])
def test_tables_have_the_format_that_the_loader_reads(table):
    text = (REPO / f"hipify_build/data/vocabulary/{table}.txt").read_text()
    assert text.startswith(f"# Format {cuda_names.FORMAT}.")
