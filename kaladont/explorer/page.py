"""A page as one HTML document, with its styles, its data and its scripts inside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from kaladont import __version__
from kaladont.analysis.terms import chain_name, doubt, how_read, other_limits
from kaladont.figures import CHAIN_COLOUR, GREY, INK, PALE, PALETTE, SINK_COLOUR, SOURCE_COLOUR
from kaladont.files import StrPath, write_file
from kaladont.wording import exact

_COLOURS = {
    "source": SOURCE_COLOUR,
    "sink": SINK_COLOUR,
    "chain": CHAIN_COLOUR,
    "group": PALETTE[3],
    "ink": INK,
    "grey": GREY,
    "pale": PALE,
}


@dataclass(frozen=True, repr=False)
class Page:
    """A finished page. As the last line of a notebook's cell, it is displayed."""

    html: str
    finding: str  # the sentence on which it opens
    left_out: Sequence[str]  # what it says that it had no room for

    def save(self, path: StrPath) -> None:
        """Write the page, whole or not at all."""
        write_file(path, self.html)

    def __repr__(self) -> str:
        return f"<Page: {self.finding}>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return (
            f'<iframe title="{escape(self.finding)}" sandbox="allow-scripts" '
            f'style="width:100%;height:800px;border:0" srcdoc="{escape(self.html)}"></iframe>'
        )


def render(
    template: str, finding: str, content: Mapping[str, Any], left_out: Sequence[str] = ()
) -> Page:
    """Fill in one of the templates."""
    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.filters |= {f.__name__: f for f in (chain_name, doubt, exact, how_read, other_limits)}
    html = templates.get_template(f"{template}.html.jinja").render(
        content, finding=finding, left_out=left_out, colours=_COLOURS, version=__version__
    )
    return Page(html, finding, tuple(left_out))
