"""Our headers beside what current ROCm installs: libhipcxx, and a hipCUB that has dropped parts of CUB 2."""

from support import runners
from support.toolchains import rocm_named

# Like libhipcxx, it declares its names in an inline namespace, and ROCm's libraries use them unqualified.
LIBHIPCXX = {
    "hip/std/type_traits": "#include <cuda/std/type_traits>",
    "hip/std/version": "#define CCCL_VERSION 3000000",
    "cuda/std/type_traits": """
        #pragma once
        namespace cuda { namespace std { inline namespace __4 {
        template <class T> struct type_identity { using type = T; };
        template <class T> using type_identity_t = typename type_identity<T>::type;
        template <class T> struct numeric_limits { static constexpr int digits = 31; };
        }}}
    """,
    "library.h": "#include <hip/std/type_traits>\ntemplate <class T> using Same = ::cuda::std::type_identity_t<T>;",
}
USES_BOTH = """
    #include <cuda/atomic>
    #include <cuda/std/limits>
    #include <cuda/std/type_traits>
    #include <cuda/version>
    #include <library.h>
    static_assert(cuda::std::is_same_v<Same<int>, cuda::std::type_identity_t<int>> && CCCL_VERSION == 3000000);
    static_assert(cuda::std::numeric_limits<int>::digits == 31);
    __global__ void count(int* n) { cuda::atomic_ref<int, cuda::thread_scope_device>(*n).fetch_add(1); }
"""
USES_CUB_2 = """
    #include <cub/cub.cuh>
    struct Twice { __host__ __device__ int operator()(int x) const { return 2 * x; } };
    __global__ void meet(cub::GridBarrier barrier, int* out) {
      cub::CountingInputIterator<int> numbers(5);
      cub::TransformInputIterator<int, Twice, decltype(numbers)> doubled(numbers, Twice());
      *cub::DiscardOutputIterator<>() = 1;
      for (int round = 0; round < 2; ++round) {
        if (threadIdx.x == 0) atomicAdd(out, doubled[blockIdx.x] + cub::ConstantInputIterator<int>(1)[9]);
        barrier.Sync();
      }
      if (blockIdx.x == 0) out[1] = *out;
    }
    int main() {
      int* out;
      cub::GridBarrierLifetime barrier;
      if (cudaMallocHost(&out, 8) || barrier.Setup(2)) return 1;
      *out = 0;
      meet<<<2, 64>>>(barrier, out);
      return cudaDeviceSynchronize() || out[1] != 48;
    }
"""
DROPPED = ("constant_input", "counting_input", "discard_output", "transform_input")


def test_beside_libhipcxx(project, system_rocm):
    root = project.write({f"rocm/{name}": text for name, text in LIBHIPCXX.items()}).root
    flags = ("-std=c++17", "-isystem", root / "rocm", "--cuda-device-only", "-fsyntax-only")
    assert system_rocm.hipcc(*flags, "-I", project.out, project.translate(USES_BOTH)).returncode == 0
    driver = ("env", "-C", root, "HIPIFY_GPU_TARGETS=gfx90a", f"HIPIFY_CLANG_FLAGS=-isystem {root}/rocm")
    assert system_rocm.run(*driver, *system_rocm.command("nvcc"), "-fdevice-syntax-only", "-c", "src/k.cu").stderr == ""


def test_what_hipcub_5_dropped_still_works(project):
    rocm, copy = rocm_named("7.2"), project.root / "rocm/hipcub"
    copy.parent.mkdir()
    rocm.run("cp", "-r", "/usr/include/hipcub", copy)
    version = copy / "hipcub_version.hpp"
    version.write_text(version.read_text() + "\n#undef HIPCUB_VERSION\n#define HIPCUB_VERSION 500000\n")
    for name in ("grid/grid_barrier", "device/device_spmv", *(f"iterator/{kind}_iterator" for kind in DROPPED)):
        (copy / f"backend/rocprim/{name}.hpp").write_text("#include <rocprim/iterator.hpp>")
    program = project.root / "app"
    rocm.hipcc("-w", "-isystem", copy.parent, "-I", project.out, project.translate(USES_CUB_2), "-o", program)
    assert rocm.run(*runners.runner(rocm.arch), program).returncode == 0
