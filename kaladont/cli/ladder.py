"""Word ladders: change one letter at a time, through real words (fool, pool, poll, pole...)."""

import random
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import kaladont
from kaladont.cli.options import (
    actions_of,
    add_figure,
    add_json,
    add_option,
    add_output,
    add_seed,
    add_time_limit,
    positive,
)
from kaladont.cli.output import Ticker, arrows, notice, print_json, ticking
from kaladont.cli.source_options import add_reading, reading_from, show_dropped
from kaladont.cli.terminal import take_keyboard, take_turn
from kaladont.errors import InputError
from kaladont.files import write_file
from kaladont.ladder.game import DIFFICULTIES, Game, Puzzle, check_ladder, make_puzzle
from kaladont.ladder.graph import LANGUAGE, Grade, Ladder, WordGraph, spell
from kaladont.ladder.index import Index, format_flat, load_index
from kaladont.ladder.neighbours import load_links
from kaladont.ladder.solving import LadderResult, Route, find_ladder
from kaladont.ladder.stats import Diameter, graph_stats
from kaladont.wording import counted
from kaladont.words.reading import WORD_FORMATS

_LIMIT = 100  # ladders that --all lists
_INSTRUCTIONS = "Type the next word, or /hint, /undo or /quit (to give up)."


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)

    solve = add_action("solve", "Find and count the shortest ladders.", _solve)
    solve.add_argument("start", metavar="FROM", help="the first word")
    solve.add_argument("end", metavar="TO", help="the last word")
    add_option(solve, "--all", "list all such ladders, up to --limit")
    add_option(solve, "--limit N", f"list at most N (default: {_LIMIT})", type=positive)
    add_option(solve, "--steps N", "take exactly N steps, repeating no word", type=int)
    add_option(solve, "--via WORD", "pass through WORD", action="append", default=[])
    add_option(solve, "--avoid WORD ...", "keep off WORD")
    add_time_limit(solve, "time for --steps and --via", Route.time_limit)
    add_figure(solve, "the search's levels")

    longest = add_action("longest", "Find the longest ladder, and prove it.", _longest)
    _add_ends(longest, "any")
    _add_length(longest, "that of FROM")
    add_time_limit(longest, "time for the search")

    stats = add_action("stats", "Measure the graph: its size, islands and diameter.", _stats)
    _add_length(stats, "all")
    add_time_limit(stats, "time for the diameter")

    index = add_action("index", "Store a list's neighbours in the cache, or a file.", _index)
    add_output(index, "--output", "write the index, compressed")
    add_output(index, "--flat", "write the index in the classic flat format")
    _add_length(index, "all")

    puzzle = add_action("puzzle", "Set a solvable puzzle from common words.", _puzzle)
    add_option(puzzle, "--solution", "show a solution too")

    check = add_action("check", "Judge a ladder, and compare it with the shortest.", _check)
    check.add_argument("ladder", metavar="WORD", nargs="+", help="the ladder's words, in order")

    play = add_action("play", "Play a ladder in the terminal, against par.", _play)
    _add_ends(play, "a new puzzle's")

    pars = ", ".join(f"{name} {par[0]}-{par[-1]}" for name, par in DIFFICULTIES.items())
    for action in puzzle, play:
        _add_length(action, "4")
        level = action.add_mutually_exclusive_group()
        about = f"par, the fewest steps: {pars} (default: medium)"
        add_option(level, "--difficulty NAME", about, choices=DIFFICULTIES)
        add_option(level, "--steps N", "an exact par instead", type=positive)
        add_seed(action)

    parser.set_defaults(add_remove=False, links=None)
    for action in solve, longest, stats, index, puzzle, check, play:
        if action is not play:
            add_json(action)
        add_option(action, "--words SOURCE", "a list or an index (default: English)")
        group = action.add_argument_group("word list")
        add_option(group, "--common", "use only the list's common words")
        add_option(group, "--language CODE", "the wordfreq language that says what is common")
        if action is not index:
            add_option(group, "--add-remove", "a step may also add or remove a letter")
            add_option(group, "--links FILE", "step along these pairs or groups, one a line")
        add_reading(action, WORD_FORMATS)


def _add_ends(parser: ArgumentParser, default: str) -> None:
    add = parser.add_argument
    add("start", nargs="?", metavar="FROM", help=f"the first word (default: {default})")
    add("end", nargs="?", metavar="TO", help=f"the last word (default: {default})")


def _add_length(parser: ArgumentParser, default: str) -> None:
    add_option(parser, "--length N", f"letters a word (default: {default})", type=positive)


def _index_from(args: Namespace) -> Index:
    on_read = show_dropped if args.show_dropped else None
    return load_index(args.words, reading_from(args), args.language, on_read=on_read)


def _graph(args: Namespace, length: int | None, index: Index | None = None) -> WordGraph:
    """Return the graph that holds the words of a length, or all words."""
    if args.links is None:
        graph = (index or _index_from(args)).graph(length, add_remove=args.add_remove)
    elif args.words is not None or args.add_remove:
        raise InputError("--links gives both words and steps. Leave out --words and --add-remove.")
    else:
        graph = load_links(args.links, reading_from(args), args.language)
    return graph.only(Grade.COMMON) if args.common else graph


def _graph_around(args: Namespace, typed: str) -> WordGraph:
    return _graph(args, LANGUAGE.length(spell(typed)))


def _graph_of_length(args: Namespace, length: int | None, index: Index | None = None) -> WordGraph:
    """Return the graph of a length that the user chose, which must have words."""
    if args.length and (args.add_remove or args.links is not None):
        raise InputError("--add-remove and --links use words of every length. Leave out --length.")
    graph = _graph(args, length, index)
    if not len(graph):
        kind = ("common " if args.common else "") + (f"{length}-letter " if length else "")
        advice = "Leave out --common, or choose" if args.common else "Choose"
        raise InputError(f"There are no {kind}words in {graph.name}. {advice} another --length.")
    return graph


def _fields(answer: object, *names: str) -> dict[str, Any]:
    return {name: getattr(answer, name) for name in names}


def _solve(args: Namespace) -> int:
    if len(args.via) > 1:
        raise InputError("A ladder can be sent through only one word. Give --via once.")
    graph = _graph_around(args, args.start)
    via = args.via[0] if args.via else None
    route = Route(args.steps, via, _avoided(graph, args.avoid), args.time_limit)
    answer = find_ladder(graph, args.start, args.end, route)
    if args.figure is not None and answer.ladder:
        from kaladont.figures import save_figure  # these two import matplotlib
        from kaladont.ladder.figure import plot_levels

        save_figure(plot_levels(graph, answer.ladder, route.avoid), args.figure)
    elif args.figure is not None:
        notice(f"There is no ladder to draw, so {args.figure} was not written.")

    fields = _fields(answer, "ladder", "steps", "count", "status")
    if answer.status == "none":
        ends, avoid = graph.rows_of(args.start, args.end), graph.rows_among(route.avoid)
        fields["islands"] = {graph.words[row]: len(graph.distances(row, avoid)) for row in ends}
    limit = args.limit or (_LIMIT if args.all else None)
    if args.json:
        if limit:
            fields["ladders"] = []
            fields["complete"] = _list_ladders(answer, limit, fields["ladders"].append)
        print_json(fields)
    elif answer.ladder:
        if limit:
            _list_ladders(answer, limit, lambda ladder: print(arrows(ladder)))
        else:
            print(arrows(answer.ladder))
        print(_summary(answer, route))
    else:
        print(_no_ladder(args, graph, route, fields.get("islands")))
    return 0 if answer.ladder else 1


def _avoided(graph: WordGraph, given: list[str]) -> list[str]:
    """Return the words to avoid. One --avoid may hold several, with commas between."""
    words = []
    for text in given:
        words += [text] if spell(text) in graph.rows else text.split(",")
    for word in words:
        if word.strip() and spell(word) not in graph.rows:
            notice(f"No need to avoid {word!r}: it is not among the words searched.")
    return words


def _list_ladders(answer: LadderResult, limit: int, take: Callable[[Ladder], None]) -> bool:
    """Hand over ladders up to the limit, as they are found, and say whether they were all."""
    try:
        for number, ladder in enumerate(answer.ladders()):
            if number == limit:
                notice(f"There are more than these {limit:,}. Raise --limit to see them.")
                return False
            take(ladder)
    except TimeoutError:
        notice("Time ran out, so there may be more than these. Raise --time-limit to see them.")
        return False
    return answer.status != "unknown"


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
        return f"Time ran out: a ladder {asked} may or may not exist. Raise --time-limit."
    if plain := find_ladder(graph, args.start, args.end, Route(avoid=route.avoid)).ladder:
        return f"No ladder exists {asked}. The shortest takes {counted(len(plain) - 1, 'step')}."
    sizes = (f"{word!r} is on an island of {counted(n, 'word')}" for word, n in islands.items())
    return f"No ladder exists {asked}: {', and '.join(sizes)}."


def _longest(args: Namespace) -> int:
    if args.length is None and args.start is not None:
        graph = _graph_around(args, args.start)
    elif args.length is None and not args.add_remove and args.links is None:
        raise InputError("Say how long the words are with --length, or give a first word.")
    else:
        graph = _graph_of_length(args, args.length)
    with ticking() as progress:  # only this action imports the solver
        found = kaladont.longest_ladder(
            graph, args.start, args.end, time_limit=args.time_limit, progress=progress
        )
    if args.json:
        print_json(_fields(found, "ladder", "steps", "bound", "status"))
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


def _stats(args: Namespace) -> int:
    graph, ticker = _graph_of_length(args, args.length), Ticker()

    def show(known: Diameter) -> None:
        left = f"; {known.undecided:,} words to search from"
        ticker.show(f"diameter {known.steps:,} to {known.bound:,}", left)

    found = graph_stats(graph, args.time_limit, show)
    if args.json:
        print_json(asdict(found))
        return 0
    diameter = f"{found.diameter:,}" + (f" ({' to '.join(found.hardest)})" if found.hardest else "")
    if found.diameter_bound != found.diameter:
        diameter = f"at least {diameter}, at most {found.diameter_bound:,}: stopped by --time-limit"
    print(f"words       {found.words:,}")
    print(f"edges       {found.edges:,}")
    print(f"density     {found.density:.3g}")
    print(f"components  {found.components:,} (largest: {found.largest_component:,})")
    print(f"isolated    {found.isolated:,}")
    print(f"diameter    {diameter}")
    return 0


def _index(args: Namespace) -> int:
    needs_graph = args.flat is not None or args.length or args.common
    if args.output is not None and needs_graph:
        raise InputError("--output is the whole index. Leave out --flat, --length and --common.")
    index = _index_from(args)
    words = sum(index.sizes.values())
    if needs_graph:
        graph = _graph_of_length(args, args.length, index)
        words = len(graph)
        if args.flat is not None:
            write_file(args.flat, format_flat(graph))
    elif args.output is not None:
        write_file(args.output, index.data)
    file = args.output or args.flat or index.cached_at
    if args.json:
        print_json({"words": words, "file": file and str(file)})
    else:
        where = f" in {file}" if file else ", but the cache did not keep them; --output would"
        print(f"Indexed {counted(words, 'word')} of {index.name}{where}.")
    return 0


def _new_puzzle(args: Namespace) -> tuple[WordGraph, Puzzle, int]:
    """Return the graph, a puzzle on it, and the seed that repeats the puzzle."""
    index = _index_from(args) if args.links is None else None
    usual = max(index.sizes, key=index.sizes.__getitem__) if index and 4 not in index.sizes else 4
    graph = _graph_of_length(args, args.length or usual, index)
    seed = random.randrange(10**6) if args.seed is None else args.seed
    difficulty = args.steps or args.difficulty or "medium"
    own_list = args.words is not None or args.links is not None
    return graph, make_puzzle(graph, difficulty, seed, allow_rare=own_list), seed


def _puzzle(args: Namespace) -> int:
    _, puzzle, seed = _new_puzzle(args)
    if args.json:
        print_json(asdict(puzzle) | {"seed": seed})
        return 0
    print(f"Turn {puzzle.start} into {puzzle.end} in {counted(puzzle.par, 'step')} (seed {seed}).")
    if args.solution:
        print(arrows(puzzle.solution))
    return 0


def _check(args: Namespace) -> int:
    words = args.ladder
    if len(words) == 1:  # a whole ladder, as `solve` prints it or with commas or spaces
        words = words[0].split(next((mark for mark in ("->", ",") if mark in words[0]), None))
    if len(words) < 2:
        raise InputError("A ladder to check needs two words or more, as in: cat cot dot dog.")
    verdict = check_ladder(_graph_around(args, words[0]), words)
    if args.json:
        print_json({"valid": verdict.valid} | asdict(verdict))
    elif verdict.valid:
        par = "none is shorter" if verdict.steps == verdict.par else f"par is {verdict.par}"
        print(f"A valid ladder of {counted(verdict.steps, 'step')}; {par}.")
    else:
        print("Not a valid ladder:", *verdict.faults, sep="\n  ")
    return 0 if verdict.valid else 1


def _play(args: Namespace) -> int:
    take_keyboard(args.words, args.links)
    if args.start is None:
        graph, puzzle, seed = _new_puzzle(args)
        game, origin = Game(graph, puzzle.start, puzzle.end), f" (seed {seed})"
    elif args.end is None:
        raise InputError("Give both FROM and TO, or neither for a new puzzle.")
    elif args.length or args.difficulty or args.steps or args.seed is not None:
        raise InputError("Give either FROM and TO, or the options for a new puzzle.")
    else:
        game, origin = Game(_graph_around(args, args.start), args.start, args.end), ""

    print(f"Turn {game.ladder[0]} into {game.end}. Par is {game.par}{origin}.\n{_INSTRUCTIONS}")
    while not game.won:
        prompt = f"[{game.steps}] {game.ladder[-1]} (to {game.end})> "
        match take_turn(prompt, game.move, _INSTRUCTIONS):
            case "hint" if way := game.hint():
                print(f"Try {way[0]} ({counted(len(way), 'step')} to go).")
            case "hint":
                print("A dead end: /undo.")
            case "undo":
                print(arrows(game.ladder) if game.undo() else "There is nothing to undo.")
            case "quit":
                print(f"You gave up. One solution: {arrows(game.solution)}")
                return 1
    over = game.steps - game.par
    score = f"{over} over par" if over else "par"
    hints = f", with {counted(game.hints, 'hint')}" if game.hints else ""
    print(f"{arrows(game.ladder)}\nSolved in {counted(game.steps, 'step')}: {score}{hints}.")
    if over:
        print(f"At par: {arrows(game.solution)}")
    return 0
