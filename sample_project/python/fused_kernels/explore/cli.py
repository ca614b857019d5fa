"""Check every variant of an operator against NumPy, and time it with device events."""

import argparse
import contextlib
import importlib.util
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from fused_kernels import _native
from fused_kernels._problems import OPERATORS
from fused_kernels.explore import cases, results
from fused_kernels.explore.measure import measure
from fused_kernels.explore.results import Result


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit with 1 if a variant is wrong, and with 2 if the command could not run."""
    options = _parser().parse_args(arguments)
    try:
        if options.command == "plot":
            _draw({str(path): results.read(path) for path in options.files}, options.output)
            return 0
        found = _sweep(options)
        if options.plot:
            _draw({_build(): found}, options.plot)
    except (_native.DeviceError, MemoryError, OSError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0 if all(result.correct for result in found) else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m fused_kernels.explore", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for operator in OPERATORS:
        _add_sweep_options(commands.add_parser(operator, help=f"measure the variants of {operator}"), operator)
    plot = commands.add_parser("plot", help="plot CSV files, from one GPU or several")
    plot.add_argument("files", nargs="+", type=Path, metavar="CSV")
    plot.add_argument("-o", "--output", type=_picture, required=True, metavar="FILE", help="a .png or .pdf")
    return parser


def _add_sweep_options(parser: argparse.ArgumentParser, operator: str) -> None:
    meaning = {"gemm": "sides of square matrices", "attention": "lengths of sequences"}.get(operator, "hidden sizes")
    shapes = parser.add_mutually_exclusive_group()
    shapes.add_argument("--sizes", type=_sizes, default=[768, 1024], help=f"{meaning}: 768,1024 or 64-5760:64")
    shapes.add_argument("--preset", choices=["bert"], help="batch 1 to 256, sequence 64 to 384, hidden 768 and 1024")
    if operator == "gemm":
        for flag in ("--transa", "--transb"):
            parser.add_argument(flag, choices=["none", "transpose"], default="none")
    else:
        parser.add_argument("--rows", type=_positive, default=8192, help="goes with --sizes (default: %(default)s)")
    parser.add_argument("--dtype", choices=["float16", "float32"], default="float16", help="default: %(default)s")
    parser.add_argument("--warmup", type=_positive, default=5, help="untimed launches (default: %(default)s)")
    parser.add_argument("--repeats", type=_positive, default=50, help="timed launches (default: %(default)s)")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the results")
    parser.add_argument("--plot", type=_picture, metavar="FILE", help="plot them to a .png or .pdf")


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {2**31 - 1}")
    return int(text)


def _sizes(text: str) -> list[int]:
    sizes: list[int] = []
    for part in text.split(","):
        span, colon, step = part.partition(":")
        first, dash, last = span.partition("-")
        chosen = range(_positive(first), _positive(last if dash else first) + 1, _positive(step) if colon else 1)
        if not chosen:
            raise argparse.ArgumentTypeError(f"{part!r} is empty; write FIRST-LAST:STEP, the smaller size first")
        sizes.extend(chosen)
    return sizes


def _picture(text: str) -> Path:
    """Checked before a sweep, which can be long."""
    path = Path(text)
    if path.suffix.lower() not in (".png", ".pdf"):
        raise argparse.ArgumentTypeError(f"{text!r} must end in .png or .pdf")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {path.parent}")
    if importlib.util.find_spec("matplotlib") is None:
        raise argparse.ArgumentTypeError("plots need matplotlib: pip install matplotlib")
    return path


def _cases(options: argparse.Namespace) -> Iterator[cases.Case]:
    if options.command == "attention":
        heads = ((batch * hidden // cases.BERT_HEAD, sequence) for batch, sequence, hidden in cases.bert_shapes())
        for count, length in heads if options.preset else [(-(-options.rows // size), size) for size in options.sizes]:
            yield cases.attention_case((count, length, cases.BERT_HEAD), options.dtype)
        return
    if options.command != "gemm":
        for shape in cases.bert_shapes() if options.preset else [(options.rows, size) for size in options.sizes]:
            yield cases.row_case(options.command, shape, options.dtype)
        return
    # BERT's GEMM here is a projection of every token, from hidden to hidden.
    bert = dict.fromkeys((batch * sequence, hidden) for batch, sequence, hidden in cases.bert_shapes())
    for m, n in bert if options.preset else [(size, size) for size in options.sizes]:
        yield cases.gemm_case(m, n, n, options.transa == "transpose", options.transb == "transpose", options.dtype)


def _sweep(options: argparse.Namespace) -> list[Result]:
    print(f"{options.command}, {options.dtype}, timed on {_native.device().name} ({_build()})")
    found = []
    with options.csv.open("w", newline="", encoding="utf-8") if options.csv else contextlib.nullcontext() as file:
        writer = results.Writer(file) if file else None
        for case in _cases(options):
            print(f"\n{case.title} {case.shape}")
            for result in measure(case, options.warmup, options.repeats):
                print(_row(result), flush=True)
                found.append(result)
                if writer:
                    writer.write(result)
    return found


def _row(result: Result) -> str:
    verdict = "ok" if result.correct else "WRONG"
    return f"  {result.variant:<16}{result.microseconds:>12.1f} µs{result.rate:>12.5g} {result.unit}  {verdict}"


def _build() -> str:
    return f"{_native.BACKEND} {_native.TOOLKIT}"


def _draw(runs: dict[str, list[Result]], path: Path) -> None:
    from fused_kernels.explore.plot import draw  # matplotlib is optional

    draw(runs, path)
