"""Edge lists: a row for each edge, in delimited text or a workbook, and networkx's two lists."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from kaladont.errors import InputError
from kaladont.inputs.table import ENDS, Table, from_columns, from_edges, text_table
from kaladont.tables.cells import NUMBER
from kaladont.tables.files import File, choose_part, excerpt, listing, refusal
from kaladont.tables.headings import column_number, count_columns, end_columns, heads, plain
from kaladont.tables.rows import Row, Sheet, shown, split_text, top_rows, uncommented
from kaladont.wording import counted, option
from kaladont.words.reading import Reading

_COMMENT_MARKS = ("#", "%", "//")
_WEIGHT_SIGN = r"(?m) ?[=:] ?(?=-?[\d.]+$)"  # as in `Split to Zadar = 158`
_WITH_DICT = r"([^\s,;]+)[ \t,;]+([^\s,;]+)[ \t,;]+(\{.*\})[ \t]*"
_NODE_OF_LIST = r"(\S+?) ?(?::|<?->)(?= |$)"  # which its neighbours follow
_DECLARES_EDGES = r"% *(?:a?sym|bip)\b|(?:#.*\n)*?# Nodes: *\d+"  # as KONECT and SNAP do

_SAMPLE = 2_000  # lines by which a list is suspected of being edges
_TOP = 30  # rows among which the header stands
_PROSE = 8  # more words than this on a line are a sentence, and no headings
_ALSO_HEAD_EDGES = ("name", "names", "text", "naziv", "ime")
_EDGE_ID = "(?:edge|link|arc)?[ _]?(?:id|no)?|index|#"
_DELIMITERS = "\t", ";", "|", "<->", "->", "→", ",", " to ", "--", " - ", " ", "-", ")"


class Header(NamedTuple):
    at: int  # its position among the rows, or -1 if the table has none
    cells: Row
    ends: tuple[int, int]  # the positions of the source and the target


def is_for_words(headings: Sequence[str], ends: tuple[int, int], reading: Reading) -> bool:
    """Say whether a table with columns for two ends is still a word list or a count table."""
    if reading.format == "edges":
        return False
    used = {plain(str(column)) for column in (reading.weight, reading.group) if column}
    unused = [heading for heading in map(plain, headings) if heading not in used]
    if reading.column or reading.header is False or count_columns(unused):
        return True
    others = set(unused) - {plain(headings[at]) for at in ends}
    if max(ends) == 1:
        return "word" in others
    return any(heads(heading, "words") and heading not in _ALSO_HEAD_EDGES for heading in others)


def read_workbook(sheets: Mapping[str, Sheet], file: File, reading: Reading) -> Table | None:
    """Return the edges in a workbook, or None if it holds words."""
    headers = {}
    for title, sheet in sheets.items():
        top = ((at, _stripped(sheet.rows[at])) for at in sheet.filled[:_TOP])
        header = next((Header(at, x, ends) for at, x in top if (ends := end_columns(x))), None)
        is_told = reading.column or reading.header is False
        if header and not is_told and not is_for_words(header.cells, header.ends, reading):
            headers[title] = header
    titles = list(sheets if reading.format == "edges" and (file.part or not headers) else headers)
    if not titles or file.part not in (None, *titles):
        return None
    title = choose_part(file, "sheets", titles)
    return _table(replace(sheets[title], how=f"{sheets[title].how},"), headers.get(title), reading)


def read_delimited(file: File, reading: Reading) -> Table | None:
    """Return the edges in text that has a known header, or that was declared to hold edges."""
    if re.match(_DECLARES_EDGES, file.head) or file.is_named(".edgelist", ".edges"):
        reading = replace(reading, format="edges")
    is_told = reading.column or reading.header is False
    header, delimiter = (None, "") if is_told else find_header(file.head, reading.delimiter)
    lines = file.head.split("\n")
    if reading.format != "edges":
        if header is None or is_for_words(header.cells, header.ends, reading):
            return None
        if header.ends != (0, 1) and not "".join(lines[header.at + 1 :]).strip():
            return None  # a list of words along one line
    if file.part:
        raise InputError(f"{file.name} has no parts to choose from. Leave out {option('part')}.")
    top = [line for _, line in uncommented(file.head, _COMMENT_MARKS)][:_TOP]
    delimiter = delimiter or reading.delimiter or _delimiter_of(top)
    text, comments = _without_comments(file.text, delimiter, header.cells if header else ())
    if not header and all(re.fullmatch(r"\(.*\),?", line) for line in top):  # printed tuples
        text = re.sub(r"(?m)^ *\(|\),? *$", "", text)
    if not header and delimiter not in "\t;|, ":
        text = re.sub(_WEIGHT_SIGN, lambda _: delimiter, text)
    sheet = replace(split_text(text, delimiter, file.name), dropped={"commented out": comments})
    if header and '"' in lines[header.at] and sheet.rows[header.at]:  # it may run over lines
        header = header._replace(cells=_stripped(sheet.rows[header.at]))
    return _as_comments_say(_table(sheet, header, reading), comments[:_TOP])


def find_header(head: str, delimiter: str | None) -> tuple[Header | None, str]:
    """Find the line near the top that names the two ends of an edge, and its delimiter.

    >>> find_header("My map\\n\\nkm;To;From\\n3;b;a\\n", None)
    (Header(at=2, cells=('km', 'To', 'From'), ends=(2, 1)), ';')
    """
    commented: tuple[Header | None, str] = None, ""
    rows = list(top_rows(head, delimiter))
    data = [row for row in rows if not row[1].startswith(_COMMENT_MARKS)]
    for at, line, mark, cells in rows:
        # A first column may be headed `#`. Otherwise it is a comment, as SNAP and numpy write it.
        is_comment = line.startswith(_COMMENT_MARKS) and (mark == " " or line[1:2] != mark)
        if is_comment:
            cells = (*filter(None, [cells[0].lstrip("#%/ ")]), *cells[1:])
        ends = end_columns(cells)
        if ends is None or (mark == " " and (sorted(ends) != [0, 1] or len(cells) > _PROSE)):
            continue
        if is_comment:
            if data and any(row[0] == data[0][0] and row[2] == mark for row in data):
                commented = Header(at, cells, ends), mark
            continue
        # Lines above that are as wide are no titles, and `u,v` may just be an edge among them.
        above = [row[3] for row in data if row[0] < at and row[2] == mark]
        as_wide = sum(mark == " " or sum(map(bool, x)) >= sum(map(bool, cells)) for x in above)
        if as_wide <= (2 if cells[ends[0]].lower() == "source" and mark != " " else 0):
            return Header(at, cells, ends), mark
    return commented


def _delimiter_of(lines: Sequence[str]) -> str:
    """Return what parts the cells of most of some lines that have no header."""
    bare = [re.sub(r'"[^"]*"', "", line) for line in lines]
    if all(re.fullmatch(r"[^ ,\t;|]+ +[^ ,]*\w[^ ,]* +\d+(,\d+)?", line) for line in bare):
        return " "  # and any comma is a decimal mark
    return next((x for x in _DELIMITERS if 2 * sum(x in line for line in bare) > len(bare)), " ")


def _without_comments(text: str, delimiter: str, header: Row) -> tuple[str, list[str]]:
    """Blank the comments, which keeps the numbers of the lines, and return them too."""
    comments: list[str] = []
    patterns = []
    for mark in (mark for mark in _COMMENT_MARKS if mark in text):
        # Where `#` begins the names of nodes, as with hashtags, a comment takes a space too.
        is_tag = re.search(rf"{re.escape(delimiter)} *{mark}\w", text)
        patterns.append(rf"{mark}(?![^\W_])" if is_tag else mark)
    if not patterns or not re.search(rf"(?m)^ *(?:{'|'.join(patterns)})| # ", text):
        return text, comments

    def note(found: re.Match[str]) -> str:
        remark = found["line"] or found["remark"]
        if remark and re.findall(r"\w+", remark) != re.findall(r"\w+", " ".join(header)):
            comments.append(remark.strip())
        return found["quoted"] or found["row"] or ""

    in_quotes = rf'(?P<quoted>(?<![^\n {re.escape(delimiter[-1])}])"(?:[^"]|"")*+")'
    comment = rf'^ *(?P<line>(?:{"|".join(patterns)}).*)|^(?P<row>[^"\n]*?) (?P<remark># [^"\n]*)$'
    return re.sub(f"(?m){comment}|{in_quotes}", note, text), comments


def _as_comments_say(table: Table, comments: Sequence[str]) -> Table:
    """Obey a direction that SNAP's or KONECT's comments state."""
    said = re.search(r"(?im)\b(?:un)?directed\b|^% *(?:a?sym|bip)\b", "\n".join(comments))
    if said is None or table.undirected is not None:
        return table
    kind = said[0].lower().lstrip("% ")
    table = replace(table, undirected=kind in ("undirected", "sym", "bip"))
    if kind == "bip":  # each side numbers its nodes from 1
        source, target = [f"L{u}" for u in table.source], [f"R{v}" for v in table.target]
        table = replace(table, source=source, target=target).noting("bipartite, with sides L and R")
    return table


def _table(sheet: Sheet, header: Header | None, reading: Reading) -> Table:
    """Take the rows below a header as edges."""
    if header is None:
        sheet = _without_sizes(sheet) if reading.header is None else sheet
        header = assumed_header(sheet, reading)
    width, (tail, head) = len(header.cells), header.ends
    titles = list(filter(None, map(shown, sheet.rows[: max(header.at, 0)])))
    rows, lines, short, totals = [], [], [], []
    for at in range(header.at + 1, len(sheet.rows)):
        row = sheet.rows[at]
        if len(row) != width or not (row[tail].strip() and row[head].strip()):
            if not shown(row):
                continue
            if shown(row[width:]):
                raise sheet.refusal(at, f"has more than {width} cells. Is a quote missing?")
            if any(header.cells[len(row) :]):
                short.append(at + 1)
            row = (row + ("",) * width)[:width]
            if not (row[tail].strip() and row[head].strip()):
                if not heads(shown(row).partition(",")[0], "total"):
                    raise sheet.refusal(at, "lacks one of an edge's ends. Put # before a remark.")
                totals.append(shown(row))
                continue
        rows.append(row)
        lines.append(at + 1)

    columns = [list(map(str.strip, map(itemgetter(at), rows))) for at in range(width)]
    kept = [at for at in range(width) if header.cells[at] or at in header.ends or any(columns[at])]
    headings = [header.cells[at] or f"column {at + 1}" for at in kept]
    how, names = f"{sheet.how} edge list", (header.cells[tail], header.cells[head])
    if header.at < 0 and rows:
        if_header = option("header", True)
        how += f"; the first row, {excerpt(shown(rows[0]))}, is an edge unless you give {if_header}"
    elif tuple(map(plain, names)) != ENDS:
        how += f", from {excerpt(names[0])} to {excerpt(names[1])}"
    if short:
        how += f"; {counted(len(short), 'row')} with too few cells, as line {short[0]}"
    ends = kept.index(tail), kept.index(head)
    table = from_columns(sheet.name, how, headings, (columns[at] for at in kept), ends)
    dropped = {**sheet.dropped, "title": titles, "total": totals}
    table = replace(
        table, dropped=dropped, is_text=True, delimiter=sheet.delimiter, unit="line", places=lines
    )
    return _without_repeated_headers(table, *names)


def _without_sizes(sheet: Sheet) -> Sheet:
    """Blank first lines that count the nodes or the edges, as files for courses have them."""
    filled = [at for at, row in enumerate(sheet.rows) if any(row)]
    sizes: list[int] = []
    for at in filled[:-1][:2]:
        row = sheet.rows[at]
        # `5 8` above eight rows is taken for an edge only among a few rows that are all like it.
        is_unlike = len(filled) > 10 or len(sheet.rows[filled[-1]]) > 2
        counts_edges = not sizes and is_unlike and row[1:] == (str(len(filled) - 1),)
        if not "".join(row).isdecimal() or not (len(row) == 1 or counts_edges):
            break
        sizes.append(at)
    return sheet.without(sizes, "line of sizes")


def assumed_header(sheet: Sheet, reading: Reading) -> Header:
    """Return the header of rows that were declared to be edges, or make one up."""
    if not sheet.filled:
        raise InputError(f"There are no edges in {sheet.name}. Give at least one.")
    first, *below = (_stripped(sheet.rows[at]) for at in sheet.filled[:_TOP])
    wanted = [part.strip() for part in str(reading.column).split(",")] if reading.column else []
    named = [part for part in (*wanted, reading.weight, reading.group) if isinstance(part, str)]
    has_header = reading.header
    if has_header is None:
        cells_below = (["".join(row[at : at + 1]) for row in below] for at in range(len(first)))
        numeric = [at for at, x in enumerate(cells_below) if x and all(map(_is_number, x))]
        over_numbers = [at for at in numeric if first[at] and not _is_number(first[at])]
        pair = re.match(r"(\w{3,})1,(?:\1)2\b", ",".join(first))
        has_header = (
            end_columns(first) is not None
            or any(not part.isdecimal() and plain(part) in map(plain, first) for part in named)
            or over_numbers not in ([], [0], [1])  # one end may be a node such as `s`
            or bool(pair and not any(pair[1] in "".join(row) for row in below))  # `hero1,hero2`
        )
    cells = first
    if not has_header:
        cells = tuple(f"column {at + 1}" for at in range(max(map(len, [first, *below]))))
        if len(cells) == 3 and _is_number(first[-1]) and not reading.column:
            cells = (*cells[:2], "weight")
    if len(cells) < 2:
        cause = f"has one cell, but an edge has two ends. Give {option('separator')}."
        raise sheet.refusal(sheet.filled[0], cause)
    has_id = len(cells) > 2 and re.fullmatch(_EDGE_ID, plain(cells[0]))
    ends = [column_number(cells, part) for part in wanted] or ([1, 2] if has_id else [0, 1])
    if len(ends) != 2 or ends[0] is None or ends[1] is None or ends[0] == ends[1]:
        raise InputError(
            f"In an edge list, {option('column')} names both ends, such as '1,2'. "
            f"The columns of {sheet.name} are {listing(cells)}."
        )
    return Header(sheet.filled[0] if has_header else -1, cells, (ends[0], ends[1]))


def _without_repeated_headers(table: Table, tail: str, head: str) -> Table:
    """Drop the headers of files that were joined end to end, unless those names are nodes."""
    if head not in table.target:
        return table
    pairs = list(zip(table.source, table.target, strict=True))
    headers = {(tail, head), (f"\ufeff{tail}", head)}
    rows = [row for row, pair in enumerate(pairs) if pair not in headers]
    if not rows or any(tail in pairs[row] or head in pairs[row] for row in rows):
        return table
    repeated = [f"{tail}, {head}"] * (len(table) - len(rows))
    return replace(table.take(rows), dropped={**table.dropped, "header": repeated})


def _stripped(row: Row) -> Row:
    return tuple(map(str.strip, row))


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.replace(",", ".")))


def read_edgelist(file: File) -> Table:
    """Read lines of two ends and a dict of attributes, as networkx writes them."""
    edges = []
    for number, line in uncommented(file.text, ("#",)):
        found = re.fullmatch(_WITH_DICT, line)
        try:
            source, target, attributes = found.groups() if found else ()
            edges.append((source, target, dict(ast.literal_eval(attributes))))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise refusal(file.name, number, line, "is not two ends and a plain dict.") from None
    return from_edges(file.name, "networkx edge list", edges, undirected=None, nodes={})


def read_adjlist(file: File) -> Table | None:
    """Read lines of a node and then its neighbours."""
    lists = [_neighbours(line) for _, line in uncommented(file.text, ("#",))]
    if any(cells[-1].endswith("}") for cells in lists):  # a multiline list, with attributes
        return None
    rows = [(node, other) for node, *others in lists for other in others]
    table = text_table(file.name, "adjacency list", rows, undirected=None)
    return replace(table, nodes={cells[0]: {} for cells in lists})


def _neighbours(line: str) -> list[str]:
    """Split a line of an adjacency list.

    >>> _neighbours("a b c") == _neighbours("a: b, c") == _neighbours("a -> b, c")
    True
    """
    if found := re.match(_NODE_OF_LIST, line):
        return [found[1], *line[found.end() :].replace(",", " ").split()]
    return line.split()


def options_for_edges(file: File) -> str | None:
    """Return the options that read lines as edges, if the names in them recur as nodes do.

    What cannot well be words is refused: rows of numbers, and an adjacency matrix.
    """
    top = "\n".join(file.head.split("\n", _SAMPLE)[:_SAMPLE])
    lines = [line for _, line in uncommented(top, _COMMENT_MARKS)]
    mark = _delimiter_of(lines[:50])
    if 2 * sum(mark in line for line in lines) <= max(len(lines), 2):
        return None
    are_lists = all(re.match(_NODE_OF_LIST, line) for line in lines)
    are_lists = are_lists and any(re.search(r"^\S+:|,", line) for line in lines)
    if are_lists:
        rows = list(map(_neighbours, lines))
    else:
        lines = [re.sub(_WEIGHT_SIGN, mark, line) for line in lines if mark in line]
        split = (line.split(None if mark == " " else mark) for line in lines)
        rows = [[cell.strip(' "') for cell in cells] for cells in split]
    tails, rest = [row[0] for row in rows], rows[1:]
    are_numbers = mark != "-" and all(re.fullmatch(r"[-\d.]+", x) for row in rest for x in row)
    if len(rows) > 2 and not are_lists and _is_matrix(rows):
        raise InputError(
            f"{file.name} is an adjacency matrix, which is not read. "
            "Give one row for each edge, under the headings source,target."
        )
    # The first line may give the sizes, and the last may be cut short.
    widths = {len(row) for row in rest[:-1]} | {max(map(len, rows))}
    are_lists = are_lists or (mark == " " and len(widths) > 1)
    as_edges = option("format", "adjlist" if are_lists else "edges")
    if are_numbers:
        raise InputError(
            f"{file.name} holds rows of numbers. Give {as_edges} if they are a graph, "
            f"or {option('format', 'lines')} if each line is a word."
        )
    for column in 1, 2:  # a relation may stand between the two ends
        heads = {cell for row in rows for cell in row[column : None if are_lists else column + 1]}
        if heads and 4 * len(heads.intersection(tails)) >= min(len(set(tails)), len(heads)):
            return as_edges if column == 1 else f"{as_edges} {option('column', '1,3')}"
    has_hubs = 3 * len(set(tails)) <= 2 * len(rows) and not _is_number(rows[-1][:2][-1])
    return as_edges if has_hubs else None


def _is_matrix(rows: list[list[str]]) -> bool:
    """Say whether rows are a square with zeros on its diagonal, or named as its columns."""
    names = [row[0] for row in rows[1:]]
    if rows[0][-len(names) :] == names:
        return all(len(row) == len(rows) for row in rows[1:])
    return all(len(row) == len(rows) and row[at] in ("0", "0.0") for at, row in enumerate(rows))
