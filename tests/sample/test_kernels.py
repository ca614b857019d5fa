"""Every variant of the sample, translated, against NumPy on the CPU model."""

import itertools
import re

import numpy
import pytest

from .arrays import DTYPES, layer_norm_inputs, random

HIDDEN_SIZES = [1, 2, 3, 5, 8, 13, 63, 64, 65, 127, 129, 256, 258, 1023, 1024, 1032]
GEMMS_OF_ANY_SHAPE = ["tile64", "tile16", "blas"]

pytestmark = [pytest.mark.parametrize("dtype", DTYPES), pytest.mark.usefixtures("lanes")]


def bounds(requirement):
    """What a variant says of the hidden size: its divisor and its limit."""
    multiple, limit = (re.search(rf"{words} (\d+)", requirement) for words in ("multiple of", "at most"))
    return int(multiple[1]) if multiple else 1, int(limit[1]) if limit else None


@pytest.fixture
def check_variants(fk, reference, dtype):
    """Each variant gives NumPy's result if its stated requirement holds, and otherwise refuses."""

    def check(operator, *inputs, only=None, **options):
        expected = getattr(reference, operator)(*inputs, **options)
        hidden = expected.shape[-1]
        for variant in only or fk.variants(operator, dtype):
            multiple, limit = bounds(fk.variants(operator, dtype)[variant])
            if hidden % multiple or hidden > (limit or hidden):
                with pytest.raises(ValueError, match=f"{variant} cannot run .* requires that hidden is"):
                    getattr(fk, operator)(*inputs, variant=variant, **options)
                continue
            actual = getattr(fk, operator)(*inputs, variant=variant, **options)
            assert (actual.shape, actual.dtype) == (expected.shape, dtype)
            assert reference.matches(actual, expected), (variant, expected.shape, abs(actual - expected).max())

    return check


def test_skip_layer_norm(check_variants, dtype):
    for hidden in HIDDEN_SIZES:
        check_variants("skip_layer_norm", *layer_norm_inputs(dtype, 2, hidden))


def test_skip_layer_norm_without_bias_and_with_a_large_epsilon(check_variants, dtype):
    for hidden in (13, 136):
        check_variants("skip_layer_norm", *layer_norm_inputs(dtype, 2, hidden)[:4], epsilon=0.5)


def test_skip_layer_norm_at_and_past_each_limit(fk, check_variants, dtype):
    for variant, requirement in fk.variants("skip_layer_norm", dtype).items():
        multiple, limit = bounds(requirement)
        for hidden in (limit, limit + multiple) if limit else (20_001,):
            check_variants("skip_layer_norm", *layer_norm_inputs(dtype, 1, hidden), only=[variant])


def test_skip_layer_norm_keeps_a_small_variance_beside_a_large_mean(check_variants, dtype):
    _, _, gamma, beta, _ = layer_norm_inputs(dtype, 1, 256)
    # Both sum and mean are exact in float32, while the squares are not, and overflow float16.
    skip = (numpy.arange(256) % 4).astype(dtype)[None]
    check_variants("skip_layer_norm", numpy.full_like(skip, 30_000), skip, gamma, beta)


def test_fast_gelu(check_variants, dtype):
    for hidden in HIDDEN_SIZES:
        input, bias = random(dtype, (3, hidden), hidden)
        check_variants("fast_gelu", 2 * input, bias)
        check_variants("fast_gelu", 2 * input)


def test_fast_gelu_saturates(fk, dtype):
    input = numpy.array([-60_000, -100, -20, 0, 20, 100, 1000, 60_000], dtype)
    for variant in fk.variants("fast_gelu", dtype):
        numpy.testing.assert_array_equal(fk.fast_gelu(input, variant=variant), numpy.maximum(input, 0))


def test_softmax(fk, check_variants, dtype):
    assert all(variant.startswith("wavefront") for variant in fk.variants("softmax", dtype))
    for hidden in HIDDEN_SIZES:
        check_variants("softmax", 3 * random(dtype, (9, hidden))[0])


def test_softmax_with_extreme_and_masked_scores(check_variants, dtype):
    (scores,) = random(dtype, (3, 520))
    scores[0] += 1000
    scores[1] -= 1000
    scores[2, :-3] = -numpy.inf
    check_variants("softmax", scores)


@pytest.mark.parametrize(("transa", "transb"), list(itertools.product([False, True], repeat=2)))
def test_gemm(fk, check_variants, dtype, transa, transb):
    variants = list(fk.variants("gemm", dtype))
    assert variants == [*GEMMS_OF_ANY_SHAPE, *["tensor_core"] * (dtype == "float16")]
    for m, n, k in [(1, 1, 1), (2, 3, 5), (65, 13, 17), (3, 129, 16), (16, 80, 32)]:
        a, b = random(dtype, (k, m) if transa else (m, k), (n, k) if transb else (k, n))
        check_variants("gemm", a, b, only=GEMMS_OF_ANY_SHAPE if m % 16 else variants, transa=transa, transb=transb)


def test_gemm_over_every_depth(check_variants, dtype):
    for k in (1, 2, 3, 5, 13, 63, 64, 65, 127, 129, 1023, 1024):
        check_variants("gemm", *random(dtype, (2, k), (k, 3)), only=GEMMS_OF_ANY_SHAPE)


def test_attention(fk, reference, dtype):
    for shape in [(1, 1), (2, 5, 37), (64, 64)]:
        inputs = random(dtype, shape, shape, shape)
        for variant in fk.variants("attention", dtype) if shape[-1] == 64 else ["plain"]:
            actual, expected = fk.attention(*inputs, variant=variant), reference.attention(*inputs)
            assert reference.matches(actual, expected, reference.ATTENTION_ERROR[dtype]), (variant, shape)


def test_row_operators_work_in_place(fk, reference, dtype):
    inputs = layer_norm_inputs(dtype, 2, 136)
    for operator, count in [("skip_layer_norm", 5), ("fast_gelu", 1), ("softmax", 1)]:
        for variant in fk.variants(operator, dtype):
            x = fk.DeviceArray.from_numpy(inputs[0])
            assert getattr(fk, operator)(x, *inputs[1:count], out=x, variant=variant) is x
            assert reference.matches(x.numpy(), getattr(reference, operator)(*inputs[:count])), variant
