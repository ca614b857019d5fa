"""Calls and constants of the maths libraries and NVRTC that need more than a new name."""

from hipify_build._translate.lex.source import Source
from hipify_build._translate.lex.tokens import token_before
from hipify_build._translate.rule import Rule

_NOT_CURANDS_NUMBERS = b"""
    CURAND_ORDERING_PSEUDO_DYNAMIC CURAND_ORDERING_PSEUDO_SEEDED CURAND_RNG_PSEUDO_MRG32K3A CURAND_RNG_PSEUDO_MT19937
    CURAND_RNG_PSEUDO_MTGP32 curandCreatePoissonDistribution curandGeneratePoisson curandMakeMTGP32KernelState
""".split()


def _kept(source: Source, start: int, end: int) -> None:
    """A header's guard, which ours defines too. Testing it must not include that header."""
    source.replace(start, end, source.code[start:end])


def _is_chosen(source: Source, start: int) -> bool:
    return token_before(source, start) not in (b"case", b"==", b"!=") and source.directives.is_live(start)


def _other_numbers(source: Source, start: int, end: int) -> None:
    name = source.code[start:end]
    if _is_chosen(source, start) and source.is_first(_other_numbers, name):
        message = f"{name.decode()} gives numbers with the right distribution on ROCm, but not cuRAND's own"
        source.report("random-sequence", start, f"{message}; silence this if no result depends on the exact sequence")


def _relu_mask(source: Source, start: int, end: int) -> None:
    if _is_chosen(source, start):
        message = f"{source.code[start:end].decode()} writes a matrix on ROCm, where cuBLASLt writes a mask of bits"
        source.report("unsupported-api", start, f"{message}; apply ReLU in a kernel of your own")


RULES: dict[bytes, Rule] = {
    **dict.fromkeys((b"CURAND_H_", b"CURAND_KERNEL_H_"), _kept),
    **dict.fromkeys(_NOT_CURANDS_NUMBERS, _other_numbers),
    **dict.fromkeys((b"CUBLASLT_EPILOGUE_RELU_AUX", b"CUBLASLT_EPILOGUE_RELU_AUX_BIAS"), _relu_mask),
}
