"""The files that show a chain or a route: its steps, a map of them, and a figure."""

from pathlib import Path
from typing import TYPE_CHECKING

from kaladont.files import StrPath
from kaladont.graph.edges import Edges

if TYPE_CHECKING:
    from kaladont.covering import Cover
    from kaladont.result import Result

_MAPS = {".gpx": "GPX", ".geojson": "GeoJSON"}


def check_walk_files(edges: Edges, steps: str | None, figure: str | None) -> None:
    """Refuse, before the search, a map or a figure that cannot be made of this graph."""
    if kind := _map_kind(steps):
        from kaladont.maps import on_map  # only graphs need it

        on_map(edges, kind)
    if figure is not None:
        from kaladont.maps.figure import layout_for

        layout_for(edges)


def walk_files(
    found: "Result | Cover", steps: str | None, figure: str | None
) -> dict[StrPath, str | bytes]:
    """Return the content of each file that is named, if there is a walk."""
    files: dict[StrPath, str | bytes] = {}
    if found.length and steps is not None:
        if kind := _map_kind(steps):
            files[steps] = found.to_gpx() if kind == "GPX" else found.to_geojson()
        else:
            files[steps] = (
                found.route_text() if hasattr(found, "route_text") else found.chain_text()
            )
    if found.length and figure is not None:
        from matplotlib.figure import Figure

        from kaladont.figures import figure_format, render_figure

        drawn = found.plot().figure
        assert isinstance(drawn, Figure)
        files[figure] = render_figure(drawn, figure_format(figure))
    return files


def _map_kind(path: str | None) -> str | None:
    return _MAPS.get(Path(path or "").suffix.lower())
