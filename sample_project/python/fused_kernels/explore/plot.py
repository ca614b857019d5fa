"""Plots of result files: a panel for each operator and type, a colour for each variant, a dash for each run."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.typing import LineStyleType

from fused_kernels.explore.results import COPY, Result

_STYLES: list[tuple[LineStyleType, str]] = [("-", "o"), ("--", "s"), (":", "^"), ("-.", "D")]
_MAX_TICKS = 16
_MAX_LINEAR_RATIO = 50  # beyond it, the slowest variant would lie on the axis


def draw(runs: Mapping[str, Sequence[Result]], path: Path) -> Figure:
    """`runs` has the results under the name of their file. Those that are wrong are left out."""
    runs = {name: [result for result in results if result.correct] for name, results in runs.items()}
    panels = list(dict.fromkeys((result.operator, result.dtype) for results in runs.values() for result in results))
    if not panels:
        raise ValueError("there are no correct results to plot")
    figure = Figure(figsize=(11, 5.5 * len(panels)), layout="constrained")
    for index, panel in enumerate(panels, 1):
        axes = figure.add_subplot(len(panels), 1, index, title=", ".join(panel))
        chosen = {name: [r for r in results if (r.operator, r.dtype) == panel] for name, results in runs.items()}
        _draw_panel(axes, {name: results for name, results in chosen.items() if results})
    figure.savefig(path, dpi=120)
    return figure


def _draw_panel(axes: Axes, runs: Mapping[str, Sequence[Result]]) -> None:
    everything = [result for results in runs.values() for result in results]
    shapes = sorted(dict.fromkeys(result.shape for result in everything), key=_elements)
    variants = dict.fromkeys(result.variant for result in everything)
    colours = {name: "black" if name == COPY else colormaps["tab10"](i % 10) for i, name in enumerate(variants)}
    legend = [Line2D([], [], color=colour, label=variant) for variant, colour in colours.items()]
    for index, (name, results) in enumerate(runs.items()):
        dash, marker = _STYLES[index % len(_STYLES)]
        label = "\n".join([name, *dict.fromkeys(result.device for result in results)])
        legend.append(Line2D([], [], color="grey", linestyle=dash, marker=marker, label=label))
        for variant, colour in colours.items():
            if points := sorted((shapes.index(r.shape), r.rate) for r in results if r.variant == variant):
                axes.plot(*zip(*points, strict=True), color=colour, linestyle=dash, marker=marker, markersize=3)
    step = math.ceil(len(shapes) / _MAX_TICKS)
    axes.set_xticks(range(0, len(shapes), step), shapes[::step], rotation=45, ha="right")
    axes.set(xlabel="shape", ylabel=everything[0].unit)
    peaks = [max(result.rate for result in everything if result.variant == variant) for variant in variants]
    if max(peaks) > _MAX_LINEAR_RATIO * min(peaks):
        axes.set_yscale("log")
    else:
        axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    axes.legend(handles=legend, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small", handlelength=4)


def _elements(shape: str) -> int:
    return math.prod(map(int, shape.split("x")))
