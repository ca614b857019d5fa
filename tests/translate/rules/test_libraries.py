import pytest

from support import toolchains

# hipBLAS's own values, so that this runs where it is not installed.
HIPBLAS = """
typedef enum { HIPBLAS_OP_N = 111, HIPBLAS_OP_T, HIPBLAS_OP_C } hipblasOperation_t;
typedef enum { HIPBLAS_FILL_MODE_UPPER = 121, HIPBLAS_FILL_MODE_LOWER, HIPBLAS_FILL_MODE_FULL } hipblasFillMode_t;
typedef enum { HIPBLAS_DIAG_NON_UNIT = 131, HIPBLAS_DIAG_UNIT } hipblasDiagType_t;
typedef enum { HIPBLAS_SIDE_LEFT = 141, HIPBLAS_SIDE_RIGHT } hipblasSideMode_t;
"""
CUBLAS = """
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
"""
DECLARATIONS = """
#include <stdio.h>
#define SHOW(...) printf("%s\\n", (__VA_ARGS__) ? "true" : "false");
typedef cublasOperation_t Op;
struct Job { cublasFillMode_t part; int flags[2]; };
cublasOperation_t (*pick)(cublasOperation_t);
int same(int value) { return value; }
int other(int op) { return op ? 111 : op; }
int main() {
  const cublasOperation_t op = CUBLAS_OP_N, turned = CUBLAS_OP_T;
  const Op aliased = CUBLAS_OP_N;
  struct Job job = {CUBLAS_FILL_MODE_LOWER, {0, 1}}, *jobs = &job;
  const int widths[] = {5, 6, 7};
  int hidden = op, count = 0;
  if (op) ++count;
"""
TRUTHS = [
    "(cublasOperation_t)1 == CUBLAS_OP_T",
    "(op ? 7 : 3) == 3",
    "((op) ? 7 : 3) == 3 && ((turned == (CUBLAS_OP_T) ? 7 : 3) == 7)",
    "!op && turned && !aliased && !count",
    "turned == 1 && op < 1 && 1 == turned && op != turned && CUBLAS_OP_N == 0",
    "(op == CUBLAS_OP_N ? turned : op) == CUBLAS_OP_T",
    "!job.part && !jobs->part && (cublasFillMode_t)jobs->flags[1] == CUBLAS_FILL_MODE_UPPER",
    "widths[turned] == 6 && \"NTC\"[op] == 'N' && widths[CUBLAS_FILL_MODE_UPPER] == 6",
    "(cublasSideMode_t)(count + 1) == CUBLAS_SIDE_RIGHT && (cublasDiagType_t)same(1) == CUBLAS_DIAG_UNIT",
    "(cublasOperation_t)(int)1.5 == CUBLAS_OP_T && (cublasOperation_t)!count == CUBLAS_OP_T",
    "(count ? (cublasOperation_t)(count) : (cublasOperation_t)2) == CUBLAS_OP_C",
    "(cublasOperation_t)hidden == op && other(112) == 111 && sizeof(cublasOperation_t) == 4",
]
CPP_TRUTHS = ["static_cast<cublasOperation_t>(2) == CUBLAS_OP_C && cublasOperation_t(true) == turned"]


@pytest.mark.parametrize(
    ("name", "compiler", "truths"), [("k.c", "gcc", TRUTHS), ("k.cpp", "g++", TRUTHS + CPP_TRUTHS)]
)
def test_cublas_enumerations_as_numbers(project, tmp_path, name, compiler, truths):
    text = DECLARATIONS + "".join(f"  SHOW({truth})\n" for truth in truths) + "}\n"
    translated = project.translate(text, name)
    assert project.findings() == []
    for enumerations, source in ((CUBLAS, project.root / "src" / name), (HIPBLAS, translated)):
        (tmp_path / "blas.h").write_text(enumerations)
        toolchains.run(compiler, "-include", tmp_path / "blas.h", "-I", project.out, source, "-o", tmp_path / "app")
        assert dict(zip(truths, toolchains.run(tmp_path / "app").stdout.split(), strict=True)) == dict.fromkeys(
            truths, "true"
        )


@pytest.mark.parametrize(
    "text",
    [
        "int f(std::map<cublasOperation_t, int>& widths, cublasOperation_t op) { return widths[op]; }",
        "std::function<cublasOperation_t(char)> f; void g(cublasOperation_t) noexcept;",
        "void f(cublasOperation_t op, bool b) { g(op, b ? op : CUBLAS_OP_T); switch (op) { case CUBLAS_OP_N:; } }",
        "template <cublasOperation_t Op> struct A; A<CUBLAS_OP_N> a; void (*f)(cublasOperation_t);",
        "bool f(cublasOperation_t a, cublasOperation_t b) { return a == b && b != CUBLAS_OP_N || a >= b ? 1 : 0; }",
    ],
)
def test_other_uses_of_them_are_only_renamed(project, text):
    assert "blas_numbers" not in project.translate(text, "k.h").read_text()
    assert project.findings() == []


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [
        ("blas-number", "int f(cublasOperation_t op) {", "return (int)op; }"),
        ("blas-number", "int f(const cublasSideMode_t& side) {", "return static_cast<int>(side); }"),
        (
            "unsupported-api",
            "bool f(int e) { return e == CUBLASLT_EPILOGUE_RELU_AUX; }",
            "int e = CUBLASLT_EPILOGUE_RELU_AUX;",
        ),
        (
            "unsupported-api",
            "void f(cublasLtHandle_t) noexcept;",
            "auto g(cublasHandle_t h) { return (cublasLtHandle_t)h; }",
        ),
        ("unsupported-api", "void end(cublasHandle_t blas, int a) {}", "void end(cusparseHandle_t sparse, int b) {}"),
        (
            "unsupported-api",
            "template <> struct Owner<cublasHandle_t> {};",
            "template <> struct Owner<cusolverDnHandle_t> {};",
        ),
        (None, "void end(cublasHandle_t blas, int a) {}", "void end(cusparseHandle_t sparse, float a) {}"),
        (None, "struct A { void set(cublasHandle_t h); };", "struct B { void set(cusparseHandle_t h); };"),
        (None, "void A::set(cublasHandle_t h) {}", "void B::set(cusparseHandle_t h) {}"),
        (None, "#include <cublas_v2.h>", "void f(cublasHandle_t h) { cublasSetWorkspace(h, 0, 0); }"),
    ],
)
def test_what_differs_is_reported_at_its_line(project, code, first, second):
    project.translate(f"{first}\n{second}\n")
    assert project.findings() == ([(code, "src/k.cu", 2)] if code else [])


def test_nvml_outside_the_guard_of_its_header_is_reported(project):
    project.translate("#ifndef USE_ROCM\n#include <nvml.h>\n#endif\nvoid f() { nvmlInit(); }\n")
    assert project.findings() == [("unsupported-api", "src/k.cu", 4)]


def test_the_cufft_statuses_that_cuda_13_dropped(project, reference_rocm):
    text = "#include <cufft.h>\nstatic_assert(CUFFT_PARSE_ERROR == 12 && CUFFT_INCOMPLETE_PARAMETER_LIST == 10);\n"
    translated = project.translate(text, "k.cpp")
    assert project.findings() == []
    assert "HIPFFT_PARSE_ERROR == 12 && HIPFFT_INCOMPLETE_PARAMETER_LIST" in translated.read_text()
    if reference_rocm.has_header("hipfft/hipfft.h"):
        reference_rocm.run("g++", "-fsyntax-only", "-D__HIP_PLATFORM_AMD__", "-I", project.out, translated)


@pytest.mark.parametrize(
    ("lines", "reported"),
    [
        (["cudaBindTextureToArray(image, array);", "image.filterMode = cudaFilterModeLinear;"], [2]),
        (["image.filterMode = cudaFilterModeLinear;", "cudaBindTextureToArray(image, array);"], []),
        (["cudaBindTexture(0, image, data);", "other.normalized = true;"], []),
        (["cuTexRefSetArray(reference, array, 0);"], [1]),
    ],
)
def test_a_texture_reference_that_cannot_be_followed_is_reported(project, lines, reported):
    project.translate("void f() { " + "\n".join(lines) + " }\n")
    assert project.findings() == [("texture-fetch", "src/k.cu", line) for line in reported]


@pytest.mark.parametrize(("settings", "uses_units"), [("", True), ('textures = "software"', False)])
def test_the_setting_leaves_out_texture_instructions(project, reference_rocm, settings, uses_units):
    text = "__global__ void k(cudaTextureObject_t t, float* x) { *x = tex2D<float>(t, x[0], x[1]); }\n"
    flags = ("--cuda-device-only", "-S", "-o", "-", "-I", project.out, project.translate(text, settings=settings))
    assert ("image_sample" in reference_rocm.hipcc(*flags, arch="gfx1100").stdout) == uses_units


@pytest.mark.parametrize(("call", "lines"), [("nvrtcCreateProgram", []), ("compile_elsewhere", [1])])
def test_a_kernel_in_a_string_is_reported_unless_nvrtc_compiles_it(project, call, lines):
    project.translate(f'auto s = "__global__ void k(int* x) {{}}";\nauto r = {call}(&p, s, 0, 0, 0, 0);')
    assert project.findings() == [("kernel-string", "src/k.cu", line) for line in lines]
