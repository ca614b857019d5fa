import numpy

DTYPES = ["float32", "float16"]


def random(dtype, *shapes, seed=0):
    generator = numpy.random.default_rng(seed)
    return [generator.standard_normal(shape).astype(dtype) for shape in shapes]


def layer_norm_inputs(dtype, rows, hidden, seed=0):
    """input, skip, gamma, beta and bias."""
    return random(dtype, (rows, hidden), (rows, hidden), hidden, hidden, hidden, seed=seed)
