"""The page as one HTML document, with its data, its scripts and the charting library inside."""

import base64
import gzip
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from kaladont.files import StrPath, write_file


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


def render(content: Mapping[str, Any]) -> Page:
    """Return the page for what `page_content` gives."""
    templates = Environment(
        loader=PackageLoader(__package__, "page"), autoescape=True, undefined=StrictUndefined
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    html = templates.get_template("page.html.jinja").render(content, library=_packed_library())
    return Page(html, content["finding"], tuple(content["left_out"]))


@cache
def _packed_library() -> str:
    """Return plotly.js, from the plotly package, at two fifths of its size. The page unpacks it."""
    return base64.b64encode(gzip.compress(get_plotlyjs().encode(), 6, mtime=0)).decode()
