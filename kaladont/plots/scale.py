"""The colour scale of imbalance."""

from typing import Any

from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, SymLogNorm
from matplotlib.ticker import FuncFormatter

from kaladont.figures import SINK_COLOUR, SOURCE_COLOUR
from kaladont.plots.panel import Panel
from kaladont.plots.parts import signed


def imbalance_scale(panel: Panel, largest: int, **bar: Any) -> ScalarMappable:
    """Return colours from sinks to sources, logarithmic on each side, and draw their bar."""
    largest = max(1, largest)
    colours = LinearSegmentedColormap.from_list(
        "imbalance", [SINK_COLOUR, "#EEEEEE", SOURCE_COLOUR]
    )
    scale = ScalarMappable(SymLogNorm(1, 0.3, vmin=-largest, vmax=largest), colours)
    steps = (1,) if largest >= 30 else (1, 2, 5)
    ticks = [m * 10**power for power in range(19) for m in steps if m * 10**power <= largest]
    ticks = ticks[1:] if largest >= 100 else ticks  # 1 would crowd 0
    if panel.is_small and len(ticks) > 2:
        ticks = ticks[::-2]
    colour_bar = panel.ax.figure.colorbar(
        scale,
        ax=panel.ax,
        ticks=[0, *ticks, *(-tick for tick in ticks)],
        format=FuncFormatter(lambda value, _: signed(value)),
        **bar,
    )
    colour_bar.minorticks_off()
    panel.fit_ticks(colour_bar.ax)
    panel.set_label(colour_bar.ax.yaxis, "imbalance", "sinks below 0, sources above")
    return scale
