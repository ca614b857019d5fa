"""Each rewrite beside look-alikes that must survive."""

import pytest


def body(project, text, name="k.cu", settings=""):
    return project.translate(text, name, settings).read_text().partition('#line 1 "')[2].partition("\n")[2]


REWRITTEN = [
    ("k << <g, b >> > (x);", "k <<< g, b >>>  (x);"),
    ("k<<<g, f<a<b>>(c) >> >(x);", "k<<<g, f<a<b>>(c) >>> (x);"),
    ("{ Cast<A, B>::run<N>(p); }", "{ Cast<A, B>::template run<N>(p); }"),
    ("p.requestedHandleTypes = requestedHandleTypes;", "p.requestedHandleType = requestedHandleTypes;"),
    ("extern __shared__ float s[64];", "__shared__ float s[64];"),
    ("__shared__ __device__ int n;", "__shared__ int n;"),
    ("typedef struct cusparseContext* cusparseHandle_t;", "typedef void* hipsparseHandle_t;"),
    ("struct cusparseContext; unique_ptr<cusparseContext, D> p;", "; unique_ptr<void, D> p;"),
    ("#pragma unroll 0\nfor (;;) {}", "\nfor (;;) {}"),
    ("bool operator< __device__ (A a);", "bool __device__ operator<  (A a);"),
    ("__device__ int f(int); int f(int x) {}", "__device__ int f(int); int __device__ f(int x) {}"),
    (
        "template <class C> __device__ T f() { c.g<1>(); C::h<2>(); }",
        "template <class C> __device__ T f() { c.template g<1>(); C::template h<2>(); }",
    ),
    (
        "__global__ void k() { __shared__ Vec a[N], b; }",
        "__global__ void k() { typedef Vec hipify_type_a[N], hipify_type_b; HIPIFY_SHARED(a); HIPIFY_SHARED(b); }",
    ),
    ("#pragma unroll 4\nx = 1;", "\nx = 1;"),
    ("__global__ void __maxnreg__(f(64)) k();", "__global__ void  k();"),
    ("void f(struct float4 v);", "void f(float4 v);"),
    ("float3 some = {.x = 1, .z = 2};", "float3 some = { 1, 0, 2};"),
    ("float2 v = {.x = f(a.y), .y = 2};", "float2 v = { f(a.y), 2};"),
    ("int2 zeros[2][N] = {0};", "int2 zeros[2][N] = {int2{0}};"),
    ("float2 corners[] = {1, 2, 3, 4};", "float2 corners[] = {{1, 2}, {3, 4}};"),
    ("double4_32a v = make_double4_16a(a, b, c, d);", "double4_32a v = make_double4(a, b, c, d);"),
    ("thrust::cuda::par.on(s); my::cuda::par;", "thrust::hip::par.on(s); my::cuda::par;"),
    ("cudaError_t cudaError = f(); cudaError e = cudaError;", "hipError_t cudaError = f(); hipError_t e = cudaError;"),
    ("#ifdef __CUDACC__\n#endif", "#ifdef __HIPCC__\n#endif"),
    ("#if defined(__CUDA_ARCH__)\n#endif", "#if defined(HIPIFY_CUDA_ARCH)\n#endif"),
]
UNTOUCHED = [
    "friend std::ostream& operator<< <T>(std::ostream& out, const Box<T>& box);",
    "extern __shared__ float s[];\nextern __shared__ __align__(16) char t[ ];",
    "#define SHARED extern __shared__ float\nSHARED s[];",
    "#pragma unroll\n// why\nfor (;;) {}\n#pragma unroll\nLOOP(i) {}\n#pragma unroll\n#if A\n#endif\nint unroll\n= 2;",
    "float4 a = {1.f}, b{x, y,}; uint3 t = threadIdx; void operator+=(int2& a, int2 b) {}",
    "template <> void Cast<int>::run<4>(int* p); bool b = Traits<T>::size < n > (m);",
    "auto f = [] __device__ (int x) {}; auto g = [&](int) __device__ {};\n#define ON_GPU __device__ (",
    "namespace gpu { __device__ int f(int); } namespace cpu { int f(int x) {} } int f(int x) {}",
    "__device__ int f(int); int f(float x) {} HD int f(int x) {} void g() { if (f(x)) {} }",
    "template <class C> __device__ void f(C c) { std::get<0>(c); C::size(c).x; g(a.x<b, c>(d)); } h = t.data<int>();",
    "template <class C> struct S { static S Make(int); struct Make; __device__ void f() { C::Make(1).go(); } };",
    "struct P { float2 a; int b[4], *c; }; __global__ void k() { __shared__ P p; __shared__ float4 q[2]; }",
    "__global__ void k() { __shared__ T a[4]; f([=] { a[0] = 1; }); }",
    "__global__ void k() { switch (n) { case 1: __shared__ T a; __shared__ T b; case 2:; } }",
    "__global__ void k() { __shared__ T a[4]; decltype(a) b; __shared__ typename R::TempStorage c; }",
    "int cusparseContext = 0; f(cusparseContext, 1);",
    "struct float3 { float x, y, z; };",
    "float4 copy{other}, all = {1, 2, 3, 4}, calls = {f(a, b)}; float4 two[] = {a, b}; float3 c = {XY, 3.f};",
    "auto f() -> float2 { return a, b; }\nfloat2 g() { a, b; }",
    "Matrix& operator+=(Matrix& a, const Matrix& b) { return a; }",
    "x = operator+(float2(a), b); y.operator*(int2{1, 2});",
    "struct S { S operator+(float2 v) const; };",
    "#if defined(__CUDACC__)\nA\n#elif defined(__HIP__)\nB\n#endif",
    "#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)\n#endif",
]


@pytest.mark.parametrize(("before", "after"), REWRITTEN)
def test_rewritten_once(project, before, after):
    assert body(project, before) == after
    assert body(project, after) == after


@pytest.mark.parametrize("text", UNTOUCHED)
def test_untouched(project, text):
    assert body(project, text) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("float4 a = {1.f}, b{x};", "float4 a = {1.f, 0, 0, 0}, b{x};"),
        ("void operator+=(int2& a, int2 b) {}", "void operator+=(int2& a, int2 b) HIPIFY_OWN_OPERATOR {}"),
    ],
)
def test_a_header_also_suits_a_unit_with_hips_vectors(project, before, after):
    assert body(project, before, "k.h") == after
    assert body(project, after, "k.h") == after


def test_c_gets_the_flags_that_it_cannot_default(project):
    assert body(project, "cudaMallocHost(&p, f(a, b));", "a.c") == "hipHostMalloc(&p, f(a, b), 0);"


def test_a_file_that_uses_only_the_runtime_gets_one_header(project):
    output = project.translate("__global__ void k(float4* p) {}\nint main() { cudaFree(0); }").read_text()
    assert [line for line in output.splitlines() if line.startswith("#include")] == [
        "#include <hipify/runtime/prelude.h>"
    ]


BOTH_SIDES = "__device__ int only(int x) {{}} template <class T> __host__ __device__ T both(T x) {{\n{}\n}}\n{}"


def kernel(lines):
    return f"__global__ void k(int* p) {{\n{lines}\n}}\n"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (kernel("#if __CUDA_ARCH__ >= 900\n*p = 1;\n#endif"), "cuda-arch"),
        (kernel("#if __CUDA_ARCH__ > 800\n*p = 1;\n#else\n(void)p;\nassert(false);\n#endif"), "cuda-arch"),
        (kernel("#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 890\nreturn;\n#endif\n*p = 1;"), "cuda-arch"),
        (kernel("#if defined(FAST) && __CUDA_ARCH__ == 1000\n*p = 1;\n#endif"), "cuda-arch"),
        (kernel("k<<<1, 1>>>(p);"), "unsupported-api"),
        (BOTH_SIDES.format("return only(x);", "int main() { both(1); }"), "device-only-call"),
        ("cudnnStatus_t f() {\nreturn CUDNN_STATUS_LICENSE_ERROR; }", "unsupported-api"),
    ],
)
def test_reported(project, text, code):
    assert project.write({"src/k.cu": text}).findings("src") == [(code, "src/k.cu", 2)]


@pytest.mark.parametrize(
    "text",
    [
        kernel("#if __CUDA_ARCH__ >= 750\n*p = 1;\n#endif"),
        kernel("#if __CUDA_ARCH__ >= 900\n*p = 1;\n#else\n*p = 2;\n#endif"),
        kernel("#if __CUDA_ARCH__ >= 900 || defined(USE_ROCM)\n*p = 1;\n#endif"),
        kernel("#if __CUDA_ARCH__ < 600\n*p = 1;\n#endif"),
        kernel("#ifndef USE_ROCM\n#if __CUDA_ARCH__ >= 900\n*p = 1;\n#endif\n#endif"),
        "__global__ void k() {} void run() { k<<<1, 1>>>(); }",
        "__global__ void k();\nvoid run() {\n  k<<<1, 1>>>();\n}",
        BOTH_SIDES.format("return only(x);", "__global__ void k() { both(1); }"),
        BOTH_SIDES.format("#ifdef __CUDA_ARCH__\nreturn only(x);\n#endif", "int main() { both(1); }"),
        BOTH_SIDES.format("return only(x);", "int only(float x); int main() { both(1.f); }"),
        "float tex2D(int u); int f(Image i) { return i.tex2D(1); }",
        "bool f(cudaError_t e) { return e == cudaErrorUnsupportedPtxVersion; }",
    ],
)
def test_quiet(project, text):
    assert project.write({"src/k.cu": text}).findings("src") == []


@pytest.mark.parametrize(("settings", "presented"), [("", 800), ('compute-capability = "9.0"', 900)])
def test_only_the_device_pass_has_an_architecture(project, system_rocm, settings, presented):
    output = project.translate("#ifdef __CUDA_ARCH__\ndevice __CUDA_ARCH__\n#else\nhost\n#endif\n", settings=settings)
    for side, expected in (("device", f"device {presented}"), ("host", "host")):
        text = system_rocm.hipcc("-I", project.out, f"--cuda-{side}-only", "-E", "-P", output, "-o", "-").stdout
        assert text.strip().splitlines()[-1] == expected


def test_thrusts_macro_for_nvccs_checks_is_empty(project):
    translated = project.translate("__thrust_exec_check_disable__ template <class T> void f(T);", "k.cu", "")
    assert "#define __thrust_exec_check_disable__ \n" in translated.read_text()
