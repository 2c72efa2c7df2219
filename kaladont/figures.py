"""What all figures share: colours, style, fonts that cover the labels, and saving.

>>> with figure_style():
...     figure = Figure(figsize=(6, 4))
...     _ = figure.subplots().bar(["$5", "пр"], [3, 4], color=BLUE)
>>> render_figure(figure, "svg") == render_figure(figure, "svg")
True
"""

import io
import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from matplotlib import font_manager, get_data_path, style
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, NullFormatter

from kaladont.errors import InputError
from kaladont.files import StrPath, write_file

__all__ = ["figure_style", "new_figure", "render_figure", "save_figure"]

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
BLUE, VERMILION, GREEN = PALETTE[:3]
SOURCE_COLOUR, SINK_COLOUR, CHAIN_COLOUR = BLUE, VERMILION, GREEN
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"

_SCREEN_DPI = 96
_FONT = "DejaVu Sans"  # ships with matplotlib, so it is the same on every machine
_STYLE: dict[str, Any] = {
    "axes.edgecolor": GREY,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "font.family": _FONT,
    "font.size": 9,
    "grid.color": PALE,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "savefig.dpi": 200,
    "svg.hashsalt": "kaladont",  # or else the ids in an SVG are random
    "text.color": INK,
    "text.parse_math": False,
}
_UNDATED: dict[str, Any] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_CJK = re.compile("BOPOMOFO|CJK|FULLWIDTH|HALFWIDTH|HANGUL|HIRAGANA|IDEOGRAPHIC|KATAKANA")


@contextmanager
def figure_style() -> Iterator[None]:
    """The context in which to make a figure. It sets aside the user's matplotlibrc.

    >>> from matplotlib import rcParams
    >>> with figure_style():
    ...     rcParams["font.family"]
    ['DejaVu Sans']
    """
    log = logging.getLogger(font_manager.__name__)
    level = log.level
    log.setLevel(logging.ERROR)  # a script's font may have no bold, which is no fault
    try:
        with style.context(["default", _STYLE]):
            yield
    finally:
        log.setLevel(level)


class NotebookFigure(Figure):
    """A figure that a notebook shows as a picture, whether or not pyplot has been imported."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return render_figure(self, "png"), {"width": round(_SCREEN_DPI * self.get_figwidth())}


def new_figure(size: tuple[float, float]) -> Figure:
    """Return an empty figure of a size in inches, which a notebook displays.

    Args:
        size: The width and the height.

    >>> new_figure((3.4, 2.8))._repr_png_()[0][1:4]
    b'PNG'
    """
    with figure_style():
        return NotebookFigure(figsize=size)


def figure_format(path: StrPath) -> str:
    """Return the format that a file's name asks for."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in _UNDATED:
        raise InputError(f"Cannot tell which format {path} is. End it in .png, .svg or .pdf.")
    return suffix


def save_figure(figure: Figure, path: StrPath) -> None:
    """Write a figure as PNG, SVG or PDF, whole or not at all.

    Args:
        figure: The matplotlib Figure.
        path: The file, whose ending chooses the format.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     save_figure(new_figure((3.4, 2.8)), Path(folder, "empty.svg"))
    ...     [file.name for file in Path(folder).iterdir()]
    ['empty.svg']
    """
    write_file(path, render_figure(figure, figure_format(path)))


def render_figure(figure: Figure, kind: str) -> bytes:
    """Return a figure as "png", "svg" or "pdf", with all text literal and in a font that has it.

    Args:
        figure: The matplotlib Figure.
        kind: The format.

    >>> render_figure(new_figure((3.4, 2.8)), "pdf")[:4]
    b'%PDF'
    """
    with figure_style():
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            _write_ticks_plainly(axis)
        texts = figure.findobj(Text)
        properties = literal(text.get_text() for text in texts)
        for text in texts:
            text.set(text=printable(text.get_text()), **properties)
        image = io.BytesIO()
        figure.savefig(image, format=kind, metadata=_UNDATED[kind])
    return image.getvalue()


def printable(text: str) -> str:
    r"""Spell out the control characters, which no font draws.

    >>> print(printable("a\tb"))
    a\tb
    """
    return re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def literal(labels: Iterable[str]) -> dict[str, Any]:
    """Return the text properties that draw these labels as they are, or name the font to install.

    >>> literal(["$x$", "ђа"])
    {'fontfamily': ['DejaVu Sans'], 'parse_math': False}
    """
    missing = {c for c in printable("".join(labels)) if c != "\n"}
    families = []
    for family, path in _fonts():
        font = FT2Font(path)
        if covered := {c for c in missing if font.get_char_index(ord(c))}:
            families.append(family)
            missing -= covered
        if not missing:
            return {"fontfamily": families or [_FONT], "parse_math": False}
    letter = min(missing)
    raise InputError(
        f"No installed font can draw {letter!r} (U+{ord(letter):04X}). "
        f"Install {_font_to_install(letter)}, then draw the figure again."
    )


def _write_ticks_plainly(axis: Axis) -> None:
    if isinstance(axis.get_major_formatter(), LogFormatter):  # these write mathtext
        axis.set_major_formatter("{x:,.10g}")
    if isinstance(axis.get_minor_formatter(), LogFormatter):
        low, high = sorted(axis.get_view_interval())
        axis.set_minor_formatter("{x:,.10g}" if high < 10 * low else NullFormatter())
    labels = [label.get_text() for label in axis.get_ticklabels()]
    if (plain := list(map(printable, labels))) != labels:
        axis.set_ticks(axis.get_ticklocs(), plain)


def _fonts() -> Iterator[tuple[str, str]]:
    """Yield each family and one of its files: ours, then the system's, sans-serif first."""
    yield _FONT, font_manager.findfont(font_manager.FontProperties(family=[_FONT]))

    # matplotlib lists the fonts once and for all, so it misses any that were installed since.
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {f.fname for f in manager.ttflist}):
        with suppress(OSError, RuntimeError):  # bitmap fonts and broken ones
            manager.addfont(path)
    files: dict[str, str] = {}
    for font in sorted(manager.ttflist, key=lambda f: ("Sans" not in f.name, f.name, f.fname)):
        # matplotlib's own are symbol fonts, and a "last resort" font has a box for everything.
        if not font.fname.startswith(get_data_path()) and "resort" not in font.name.lower():
            files.setdefault(font.name, font.fname)
    yield from files.items()


def _font_to_install(letter: str) -> str:
    script = unicodedata.name(letter, "").replace("-", " ").partition(" ")[0]
    if _CJK.match(script):
        return "Noto Sans CJK (on Debian and Ubuntu, the package fonts-noto-cjk)"
    if unicodedata.category(letter)[0] in "LM" and script:
        return f"Noto Sans {script.title()} (on Debian and Ubuntu, the package fonts-noto-core)"
    return "Symbola (on Debian and Ubuntu, the package fonts-symbola)"
