"""Show the imbalance of a word list or a graph, where its words go, and what would help."""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from typing import Any

from kaladont.analysis import joint_table, key_table, to_graphml, word_fates
from kaladont.analysis.keys import DEGREES, find_key, key_limit, largest_difference
from kaladont.analysis.report import TABLES, Facts, Report
from kaladont.analysis.terms import Terms, doubt, plays
from kaladont.cli.options import add_json, add_output, add_time_limit, positive
from kaladont.cli.output import Ticker, notice, print_file, print_json, print_table
from kaladont.cli.source_options import add_sources, graphs_from
from kaladont.errors import InputError
from kaladont.files import StrPath, write_files
from kaladont.graph.multigraph import Graph
from kaladont.result import Result
from kaladont.spreadsheet import to_csv
from kaladont.wording import listed, sentence

_PATIENCE = 3  # seconds before a user wonders what is happening
_VERDICTS = {"always": "in every one", "sometimes": "in some", "never": "in none"}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--key", metavar="KEY", help="tell the story of one prefix, suffix or node")
    add("--top", type=positive, default=5, metavar="N", help="rows in each list (default: 5)")
    add_json(parser)
    tables = [*TABLES, "joint"]
    add("--table", choices=tables, metavar="NAME", help=f"one table, as CSV: {', '.join(tables)}")
    add_output(parser, "--csv", "write the table (default: keys) to a file")
    add_output(parser, "--graphml", "write the graph for Gephi, Cytoscape or networkx")
    add_time_limit(parser, "time for the chain and all its analyses together")
    add_sources(parser, "for the joint table of the two")


def run(args: Namespace) -> int:
    if args.table and args.json:
        raise InputError("--table gives CSV, not JSON. Leave out one of the two.")
    if args.key is not None and args.table not in (None, "words"):
        raise InputError("The table of one key is --table words. Use that, or leave out --key.")
    if args.other is None and args.table == "joint":
        raise InputError("The joint table is of two sources. Name a second.")
    of_one = args.key is not None or args.graphml is not None or args.table in TABLES
    if args.other is not None and of_one:
        raise InputError("Two sources give only the joint table. For anything else, name one.")

    ticker = Ticker(_PATIENCE)
    graph, *others = graphs_from(args)
    report = Report(graph, args.top, args.time_limit, ticker.show)
    key = None if args.key is None else find_key(graph, args.key)

    files: dict[StrPath, str | bytes] = {args.graphml: to_graphml(graph)} if args.graphml else {}
    if args.table or args.csv:
        table = to_csv(joint_table(graph, *others) if others else _table(report, args.table, key))
        files |= {args.csv: table} if args.csv else {}
    write_files(files)

    if args.table:
        if not args.csv:
            print_file(table.encode())
    elif others:
        _compare([graph, *others], args)
    elif args.json:
        print_json(report.facts() if key is None else report.key_facts(key))
    elif key is None:
        _print_report(report)
    else:
        facts = report.key_facts(key)
        print(graph.edges.describe(), _about_chain(report.result), facts["story"], sep="\n")
        _print_some(report.terms.played.title(), facts["played"], 2 * args.top)
    return 0


def _compare(graphs: Sequence[Graph], args: Namespace) -> None:
    table = joint_table(*graphs)
    names, rows = table.attrs["names"], table.head(args.top).reset_index(names="key")
    if args.json:
        print_json({"sources": names, "keys": len(table), "top": rows.to_dict("records")})
        return
    for number, graph in enumerate(graphs, 1):
        print(f"{number}: {graph.edges.describe()}")
    print(f"The two {largest_difference(table)}.\n")
    shown = ["imbalance_1", "percent_1", "imbalance_2", "percent_2", "difference"]
    print_table([table.index.name, *map(_spaced, shown)], rows[["key", *shown]].to_numpy().tolist())


def _table(report: Report, name: str | None, key: str | None) -> Any:
    table = TABLES[name or "keys"](report) if key is None else word_fates(report.result, key)
    if name == "endpoint-bounds":
        notice("These are upper bounds. `kaladont solve --start KEY --end KEY` solves a pair.")
    if left_out := table.attrs.get("left_out"):
        notice(f"Left out {left_out:,} pairs: the table keeps the keys with the highest bounds.")
    if report.is_solved and report.result.status != "optimal":
        notice(_about_chain(report.result))
    return table


def _print_report(report: Report) -> None:
    facts, terms = report.facts(), report.terms
    edges = f"{terms.edge}s"
    print(report.graph.edges.describe(), _about_chain(report.result), sep="\n", end="\n\n")
    numbers = [(_spaced(terms.name(name)), number) for name, number in report.summary.items()]
    print_table(("figure", "value"), numbers)
    _print_some("Outside the largest component", facts["outside_largest_component"], 2 * report.top)
    if "top_sources" in facts:
        _print_imbalance(report, facts)

    print(f"\nWhere the {edges} go")
    total = facts["words"]
    shares = [(_spaced(terms.name(fate)), n, 100 * n / total) for fate, n in facts["fates"].items()]
    print_table(("fate", edges, "%"), [*shares, ("all", total, 100.0)])
    if "optima" in facts and facts["length"]:
        _print_optima(report, facts["optima"])
    for part, title in (
        ("endpoints", "Starts and ends"),
        ("missing_words", f"One more {terms.edge}"),
    ):
        if part in facts:
            print(f"\n{title}: the pairs with the highest bounds, then solved")
            _print_pairs(terms, facts[part], facts[f"other_{part}_at_most"])
    if facts["not_analysed"]:
        print("\nNot analysed", *facts["not_analysed"].values(), sep="\n")


def _print_imbalance(report: Report, facts: Facts) -> None:
    terms, keys = report.terms, key_table(report.graph)
    dead = [f"{key} ({words:,})" for key, words in facts["top_dead_endings"].items()]
    title = f"{_spaced(terms.name('dead_endings'))} with the most {terms.edge}s"
    _print_some(sentence(title), dead, report.top)
    for kind in ("source", "sink"):
        if names := list(facts[f"top_{kind}s"]):
            rows = keys.loc[names, DEGREES].reset_index()
            print(f"\nLargest {kind}s")
            print_table((kind, "begins", "ends", "imbalance"), rows.to_numpy().tolist())
            print(key_limit(report.graph, names[0]) + ".")


def _print_optima(report: Report, tally: Mapping[str, int]) -> None:
    edges = f"{report.terms.edge}s"
    print("\nWhat all the optimal chains have in common")
    rows = [(_VERDICTS.get(verdict, verdict), number) for verdict, number in tally.items()]
    heading = f"different {edges}" if (report.graph.edges.copies > 1).any() else edges
    print_table((report.terms.played, heading), rows if tally["undecided"] else rows[:-1])
    if tally["undecided"]:
        print("To decide more, use --table optima, which gets all of the --time-limit.")


def _print_pairs(terms: Terms, rows: Sequence[Facts], others: int) -> None:
    if rows:
        print_table(list(map(terms.name, rows[0])), [list(row.values()) for row in rows])
    print(f"Bound on every other pair: {others:,}." if others else "No other pair has a chain.")
    if others > max((row["length"] or 0 for row in rows), default=0):
        print("That bound is above these lengths, so a pair that is not listed may be better.")
    if any(row["status"] != "optimal" for row in rows):
        print("Only an optimal row is known to be its pair's best. Raise --time-limit for more.")


def _print_some(title: str, items: Sequence[str], most: int) -> None:
    if items:
        print(f"{title}: {listed(items, most + 1)}")


def _about_chain(result: Result) -> str:
    caveat = doubt(result) and f" {doubt(result)} Raise --time-limit."
    return f"{sentence(plays(result))}.{caveat}"


def _spaced(name: str) -> str:
    return name.replace("_", " ")
