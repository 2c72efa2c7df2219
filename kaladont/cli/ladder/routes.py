"""The actions that find ladders: `solve` and `longest`."""

from argparse import Namespace
from collections.abc import Iterator
from typing import Any

import kaladont
from kaladont.cli.ladder.lists import graph_around, graph_of_length
from kaladont.cli.output import arrows, notice, print_json, ticking
from kaladont.errors import InputError
from kaladont.ladder import Route, find_ladder
from kaladont.ladder.graph import Ladder, WordGraph
from kaladont.ladder.solving import LadderResult
from kaladont.wording import counted

LIMIT = 100  # ladders that --all lists


def solve(args: Namespace) -> int:
    if len(args.via) > 1:
        raise InputError("A ladder can be sent through only one word. Give --via once.")
    graph = graph_around(args, args.start)
    via = args.via[0] if args.via else None
    route = Route(args.steps, via, _avoided(graph, args.avoid), args.time_limit)
    answer = find_ladder(graph, args.start, args.end, route)
    if args.figure is not None and answer.ladder:
        from kaladont.figures import save_figure
        from kaladont.ladder.figure import plot_levels

        save_figure(plot_levels(graph, answer.ladder, route.avoid), args.figure)
    elif args.figure is not None:
        notice(f"There is no ladder to draw, so {args.figure} was not written.")

    fields: dict[str, Any] = {
        name: getattr(answer, name) for name in ("ladder", "steps", "count", "status")
    }
    if answer.status == "none":
        ends = graph.rows_of(args.start, args.end)
        avoid = graph.rows_among(route.avoid)
        fields["islands"] = {graph.words[row]: len(graph.distances(row, avoid)) for row in ends}
    listing = _listed(answer, args.limit or LIMIT, fields) if args.all or args.limit else None
    if args.json:
        print_json({"ladders": list(listing)} | fields if listing else fields)
    elif answer.ladder:
        for ladder in listing or [answer.ladder]:
            print(arrows(ladder))
        print(_summary(answer, route))
    else:
        print(_no_ladder(args, graph, route, fields.get("islands")))
    return 0 if answer.ladder else 1


def _avoided(graph: WordGraph, given: list[str]) -> list[str]:
    """Return the words to avoid. One --avoid may hold several, with commas between."""
    words = [w for text in given for w in ([text] if graph.rows_among([text]) else text.split(","))]
    for word in words:
        if word.strip() and not graph.rows_among([word]):
            notice(f"No need to avoid {word!r}: it is not among the words searched.")
    return words


def _listed(answer: LadderResult, limit: int, fields: dict[str, Any]) -> Iterator[Ladder]:
    """Yield ladders up to the limit, and record in the fields whether they were all."""
    fields["complete"] = False
    try:
        for number, ladder in enumerate(answer.ladders()):
            if number == limit:
                notice(f"There are more than these {limit:,}. Raise --limit to see them.")
                return
            yield ladder
        fields["complete"] = answer.status != "unknown"
    except TimeoutError:
        notice("Time ran out, so there may be more than these. Raise --time-limit to see them.")


def _summary(answer: LadderResult, route: Route) -> str:
    steps = counted(answer.steps or 0, "step")
    if route.steps is not None:
        return f"{steps}, as asked."
    via = "" if route.via is None else f" through {route.via!r}"
    if answer.count is None:
        return f"{steps}, the fewest{via}; time ran out while counting such ladders."
    return f"{steps}; {counted(answer.count, 'shortest ladder')}{via}."


def _no_ladder(
    args: Namespace, graph: WordGraph, route: Route, islands: dict[str, int] | None
) -> str:
    asked = f"from {args.start!r} to {args.end!r}"
    if route.steps is not None:
        asked += f" in exactly {counted(route.steps, 'step')}"
    if route.via is not None:
        asked += f" through {route.via!r}"
    if route.avoid:
        asked += " without the words to avoid"
    if islands is None:
        return (
            f"Gave up after {route.time_limit:g} s: a ladder {asked} may or may not exist. "
            "Raise --time-limit to search further."
        )
    if plain := find_ladder(graph, args.start, args.end, Route(avoid=route.avoid)).ladder:
        return f"No ladder exists {asked}. The shortest takes {counted(len(plain) - 1, 'step')}."
    sizes = (f"{word!r} is on an island of {counted(n, 'word')}" for word, n in islands.items())
    return f"No ladder exists {asked}: {', and '.join(sizes)}."


def longest(args: Namespace) -> int:
    if args.length is None and args.start is not None:
        graph = graph_around(args, args.start)
    elif args.length is None and not args.add_remove and args.links is None:
        raise InputError("Say how long the words are with --length, or give a first word.")
    else:
        graph = graph_of_length(args, args.length)
    with ticking() as progress:  # only this action imports the solver
        found = kaladont.longest_ladder(
            graph, args.start, args.end, time_limit=args.time_limit, progress=progress
        )
    if args.json:
        print_json({name: getattr(found, name) for name in ("ladder", "steps", "bound", "status")})
    elif found.ladder:
        print(arrows(found.ladder))
        size = f"{counted(found.steps or 0, 'step')}, {counted(len(found.ladder), 'word')}"
        if found.status == "optimal":
            print(f"{size}. No ladder is longer.")
        else:
            print(f"{size}. No ladder has over {found.bound:,} steps. Raise --time-limit for more.")
    elif found.status == "infeasible":
        print(f"No ladder exists from {args.start!r} to {args.end!r}.")
    else:
        print("No ladder was found in time. Raise --time-limit to search further.")
    return 0 if found.ladder else 1
