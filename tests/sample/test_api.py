"""The sample's Python API, on the CPU model."""

import numpy
import pytest

from .arrays import DTYPES, layer_norm_inputs, random

X, VECTOR = numpy.ones((2, 4), "float32"), numpy.ones(4, "float32")


def test_the_result_is_of_the_first_arguments_kind(fk, reference):
    input, skip, gamma, beta = random("float16", (2, 3, 8), (2, 3, 8), 8, 8)
    expected = reference.skip_layer_norm(input, skip, gamma, beta)
    on_device = fk.skip_layer_norm(fk.DeviceArray.from_numpy(input), skip, gamma, beta)
    assert repr(on_device) == "DeviceArray((2, 3, 8), 'float16')"
    assert reference.matches(on_device.numpy(), expected)
    assert reference.matches(fk.skip_layer_norm(input, fk.DeviceArray.from_numpy(skip), gamma, beta), expected)


def test_read_only_inputs_and_a_numpy_out(fk):
    input, out = X.copy(), numpy.zeros_like(X)
    input.flags.writeable = False
    assert fk.softmax(input, out=out) is out
    assert (out == 0.25).all()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda fk: fk.softmax([1.0]), TypeError, "input must be a NumPy array or a DeviceArray, not list"),
        (lambda fk: fk.softmax(X.astype(float)), TypeError, "input must be float32 or float16, not float64"),
        (lambda fk: fk.softmax(X.astype(">f4")), TypeError, "input must be float32 or float16, not >f4"),
        (lambda fk: fk.softmax(X.T), ValueError, "input must be C-contiguous"),
        (lambda fk: fk.softmax(X[:0]), ValueError, r"input needs .* but has shape \(0, 4\)"),
        (lambda fk: fk.softmax(numpy.ones((), "float32")), ValueError, "input needs at least one axis"),
        (lambda fk: fk.softmax(X, out=X[:1]), ValueError, r"out must have shape \(2, 4\), not \(1, 4\)"),
        (lambda fk: fk.softmax(X, out=numpy.broadcast_to(X, X.shape)), ValueError, "out is read-only"),
        (lambda fk: fk.softmax(X, out=fk.DeviceArray((2, 4), "float32")), TypeError, "first argument's kind"),
        (lambda fk: fk.softmax(X, variant="best"), ValueError, "no variant 'best'; choose from wavefront_vec1"),
        (lambda fk: fk.fast_gelu(X, VECTOR[:3]), ValueError, r"bias must have shape \(4,\), not \(3,\)"),
        (lambda fk: fk.fast_gelu(X, VECTOR.astype("float16")), TypeError, "bias must be float32 like the other"),
        (lambda fk: fk.skip_layer_norm(X, X[:1], VECTOR, VECTOR), ValueError, "skip must have shape"),
        (lambda fk: fk.skip_layer_norm(X, X, None, VECTOR), TypeError, "gamma must be a NumPy array"),
        (lambda fk: fk.skip_layer_norm(X, X, VECTOR, X), ValueError, "beta must have shape"),
        (lambda fk: fk.skip_layer_norm(X, X, VECTOR, VECTOR, epsilon=-1), ValueError, "epsilon must be"),
        (lambda fk: fk.gemm(X, X), ValueError, r"cannot multiply \(2, 4\) by \(2, 4\)"),
        (lambda fk: fk.gemm(X, VECTOR), ValueError, "b must have two axes"),
        (lambda fk: fk.gemm(X, X.astype("float16"), transb=True), TypeError, "b must be float32"),
        (lambda fk: fk.gemm(X, numpy.eye(4, dtype="float32"), out=X), ValueError, "cannot work in place"),
        (lambda fk: fk.variants("conv"), ValueError, "no operator 'conv'"),
        (lambda fk: fk.DeviceArray((2**16, 2**15), "float16"), ValueError, "1 to 2147483647 elements"),
        (lambda fk: fk.DeviceArray((2,), "int32"), TypeError, "must be float32 or float16"),
        (lambda fk: fk.DeviceArray((4,), "float32").upload(X), ValueError, "array must have shape"),
        (lambda fk: fk.DeviceArray((2, 4), "float32").numpy(VECTOR), ValueError, "out must have shape"),
    ],
)
def test_bad_arguments_are_named(fk, call, error, message):
    with pytest.raises(error, match=message):
        call(fk)


def test_running_out_of_memory_does_not_spoil_the_next_call(fk):
    with pytest.raises(fk.DeviceError, match="allocating 8589934588 bytes failed: out of memory"):
        fk.DeviceArray((2**31 - 1,), "float32")
    assert (fk.softmax(X) == 0.25).all()


def test_the_references_give_known_values(reference):
    row, zero, one = numpy.array([1.0, 3.0]), numpy.zeros(2), numpy.ones(2)
    assert reference.skip_layer_norm(row, zero, 2 * one, one, epsilon=0).tolist() == [-1, 3]
    assert reference.fast_gelu(zero, one) == pytest.approx([0.841192] * 2)
    assert reference.softmax(numpy.log(row)) == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_comparison_notices_small_errors(reference, dtype):
    expected = reference.skip_layer_norm(*layer_norm_inputs(dtype, 2, 1024))
    assert reference.matches(expected.astype(dtype), expected)
    assert not reference.matches((expected * 1.003).astype(dtype), expected)
    spoiled = expected.astype(dtype)
    spoiled[1, 7] = numpy.nan
    assert not reference.matches(spoiled, expected)
