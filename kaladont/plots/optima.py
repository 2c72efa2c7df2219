"""The words that optimal chains play always, sometimes and never, key by key."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kaladont.analysis.subjects import Subject, as_result, directed, loaded
from kaladont.analysis.terms import doubt, terms_of
from kaladont.budget import Budget
from kaladont.figures import CHAIN_COLOUR, GREY, PALE, PALETTE, figure_style, new_figure
from kaladont.optimal_chains import VERDICTS, Membership, Optima, membership
from kaladont.plots.panel import Panel
from kaladont.wording import counted

_COLOURS = dict(zip(VERDICTS, (CHAIN_COLOUR, PALETTE[4], PALE, GREY), strict=True))


def draw_optima(subject: Subject) -> Figure:
    """Return `plot_optima` as a whole figure.

    >>> draw_optima(["kava", "kakva", "vaza", "lomi"]).axes[0].get_title("left")
    '1 of 4 words is in every optimal chain, and 2 more in some'
    """
    with figure_style():
        figure = new_figure((7.0, 6.0))
        plot_optima(figure.subplots(), subject)
    return figure


def plot_optima(
    ax: Axes,
    subject: Subject,
    top: int | None = None,
    *,
    headline: bool = True,
    time_limit: float = 60.0,
) -> None:
    """Draw the share of each verdict among all words, and among those that begin with each key.

    The `top` keys are those that begin the most words which may be in an optimal chain.

    Args:
        ax: The matplotlib Axes to draw on.
        subject: An `Optima` or a `Membership`, or anything from which one can be made.
        top: How many keys to show. The default depends on the size of `ax`.
        headline: Whether to draw the title and the lines under it.
        time_limit: Seconds for making it.

    >>> from kaladont.figures import new_figure
    >>> ax = new_figure((7, 5)).subplots()
    >>> plot_optima(ax, ["kava", "kakva", "vaza", "lomi"])
    >>> ax.get_title("left")
    '1 of 4 words is in every optimal chain, and 2 more in some'
    """
    table = _table(subject, time_limit)
    panel = Panel(ax, table.result, headline)
    top, graph, terms = panel.top(top, usual=24, small=8), panel.graph, panel.terms

    numbers = np.zeros((len(graph.keys), len(VERDICTS)), dtype=np.int64)
    np.add.at(numbers, (graph.edges.prefix, table.verdict), 1)
    begun = numbers.sum(axis=1)
    playable = begun - numbers[:, VERDICTS.index("never")]
    keys = np.lexsort((-begun, -playable))[: min(top, np.count_nonzero(begun))]
    rows = np.vstack([numbers.sum(axis=0), np.zeros(len(VERDICTS)), numbers[keys]])
    totals = rows.sum(axis=1)
    shares = 100 * rows / np.maximum(totals, 1)[:, np.newaxis]

    size = panel.set_rows(["(all)", "", *(graph.keys[key] for key in keys)])
    places, tally = range(len(rows)), table.tally()
    for at, verdict in enumerate(VERDICTS):
        if tally[verdict] or verdict != "undecided":
            label = verdict if panel.is_small else f"{verdict} ({tally[verdict]:,})"
            left = shares[:, :at].sum(axis=1)
            ax.barh(places, shares[:, at], 0.72, left, color=_COLOURS[verdict], label=label)
    for y in np.flatnonzero(totals).tolist():
        panel.write(f"of {totals[y]:,.0f}", (100, y), (3, 0), size=size)

    ax.set_xlim(0, 100)
    ax.xaxis.set_major_formatter("{x:.0f}%")
    panel.set_label(ax.xaxis, "share" if panel.is_small else f"share of the {terms.leaving}")
    panel.legend_below(2 if panel.is_small and tally["undecided"] else len(VERDICTS))
    note = f"The {len(keys)} {terms.node}s with the most {terms.edge}s not ruled out."
    is_all = len(keys) == np.count_nonzero(begun)
    panel.set_title(_finding(table), "" if is_all else note, doubt(table.result))


def _table(subject: Subject, time_limit: float) -> Membership:
    if isinstance(subject, Optima):
        return subject.membership
    if isinstance(subject, Membership):
        return subject
    subject, budget = loaded(subject), Budget(time_limit)
    directed(subject, "The figure of optimal chains")
    return membership(as_result(subject, budget), budget.remaining)


def _finding(table: Membership) -> str:
    if table.result.status == "infeasible":
        return "no chain meets the question"
    terms, tally = terms_of(table.result.graph), table.tally()
    verb = "is" if tally["always"] == 1 else "are"
    has_copies = (table.result.graph.edges.copies > 1).any()
    edges = counted(len(table.verdict), f"different {terms.edge}" if has_copies else terms.edge)
    always = f"{tally['always']:,} of {edges} {verb}"
    if tally["undecided"]:
        return f"{always} known to be in every optimal chain, with {tally['undecided']:,} undecided"
    others = f"{tally['sometimes']:,} more in some" if tally["sometimes"] else "the rest in none"
    if tally["always"] == len(table.verdict):
        return f"every {terms.edge} is in every optimal chain"
    return f"{always} in every optimal chain, and {others}"
