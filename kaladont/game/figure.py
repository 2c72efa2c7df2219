"""Figures of who wins: every key of one game, and the shares of several games."""

from collections.abc import Mapping, Sequence
from math import ceil, sqrt

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from kaladont.errors import InputError
from kaladont.figures import PALE, PALETTE, figure_style, printable
from kaladont.game.analysis import Outcome
from kaladont.game.solving import Solution

__all__ = ["plot_keys", "plot_shares"]

_COLOURS: dict[Outcome, str] = {"win": PALETTE[5], "unknown": PALE, "lose": PALETTE[4]}
_LEGEND = {"win": "the player who must answer wins", "unknown": "unknown", "lose": "loses"}
_MOST_NAMED, _LONGEST_NAME = 2000, 3  # beyond these, keys are drawn without their names


def plot_keys(games: Mapping[str, Solution]) -> Figure:
    """Draw each game's keys as tiles in the same places, so that changes show.

    Args:
        games: The solutions to draw, each under its title.

    >>> from kaladont.game import solve_game
    >>> plot_keys({"Toy": solve_game(["kasa", "sapun"])}).axes[0].get_title("left")
    'Toy: 1 winning, 2 losing'
    """
    if not games:
        raise InputError("There is no game to draw. Give at least one solution, by its name.")
    keys = sorted({key for game in games.values() for key in game.state.graph.keys})
    columns = min(len(keys), max(12, ceil(2 * sqrt(len(keys)))))
    rows = ceil(len(keys) / columns)
    height = min(10 / columns, 0.5) * rows + 0.4
    with figure_style():
        figure = Figure(figsize=(10, height * len(games) + 0.4))
        panels = figure.subplots(len(games), squeeze=False)[:, 0]
        for ax, (name, game) in zip(panels, games.items(), strict=True):
            _draw_tiles(ax, game, keys, rows, columns)
            unknown = f", {game.unknown:,} unknown" if game.unknown else ""
            ax.set_title(f"{name}: {game.winning:,} winning, {game.losing:,} losing{unknown}")
        _add_legend(figure)
    return figure


def plot_shares(games: Mapping[str, Mapping[str, Solution]], title: str) -> Figure:
    """Draw the shares of winning and losing keys: a panel for each rule, a bar for each list.

    Args:
        games: For each rule's name, the solution of each list by its name.
        title: The figure's title.

    >>> from kaladont.game import solve_game
    >>> games = {"Any word": {"Toy": solve_game(["kasa", "sapun"])}}
    >>> plot_shares(games, "Who wins?").axes[0].get_xlabel()
    'share of the keys (%)'
    """
    rows = max(map(len, games.values()))
    with figure_style():
        figure = Figure(figsize=(10, 1.6 + 0.25 * rows))
        panels = figure.subplots(1, len(games), sharey=True, squeeze=False)[0]
        for ax, (rule, by_list) in zip(panels, games.items(), strict=True):
            counts = np.array([[len(g.keys_that(o)) for o in _COLOURS] for g in by_list.values()])
            shares = 100 * counts / counts.sum(axis=1, keepdims=True)
            starts = shares.cumsum(axis=1) - shares
            for at, colour in enumerate(_COLOURS.values()):
                ax.barh(list(by_list), shares[:, at], left=starts[:, at], color=colour)
            ax.set(xlim=(0, 100), ylim=(rows - 0.5, -0.5), xlabel="share of the keys (%)")
            ax.set_title(rule, fontweight="normal")
        figure.suptitle(title, x=0.01, ha="left", fontweight="bold")
        _add_legend(figure)
    return figure


def _draw_tiles(ax: Axes, game: Solution, keys: Sequence[str], rows: int, columns: int) -> None:
    colour = {key: _COLOURS[outcome] for outcome in _COLOURS for key in game.keys_that(outcome)}
    named = len(keys) <= _MOST_NAMED and max(map(len, keys)) <= _LONGEST_NAME
    tiles = np.ones((rows, columns, 3))
    for at, key in enumerate(keys):
        row, column = divmod(at, columns)
        if key in colour:
            tiles[row, column] = to_rgb(colour[key])
            if named:
                size = min(10, 320 / columns)
                ax.text(
                    column + 0.5, row + 0.5, printable(key), ha="center", va="center", size=size
                )
    ax.pcolormesh(tiles, edgecolors="white", linewidth=0.5 if named else 0)
    ax.invert_yaxis()
    ax.set_axis_off()


def _add_legend(figure: Figure) -> None:
    patches = [Patch(color=colour, label=_LEGEND[name]) for name, colour in _COLOURS.items()]
    figure.legend(handles=patches, loc="outside lower left", ncols=len(patches))
