"""The formats of benchmark collections, which number their nodes.

A reader returns None for a file that only looked like its format.
"""

import io
import re
from collections import Counter
from dataclasses import replace

from kaladont.errors import InputError
from kaladont.inputs.table import Table, is_undirected, text_table
from kaladont.tables.files import File, check_count, choose_part, refusal
from kaladont.tables.rows import uncommented

_GRAPH6_HEADER = ">>(?:graph|sparse)6<<"
_DIMACS_COLUMNS = {"max": ["capacity"], "min": ["low", "capacity", "cost"]}
_URPP_EDGE = r"\(\s*(\d+)\s*,\s*(\d+)\s*\)\s*coste\s+(\d+)(?:\s+\3)?"


def read_dimacs(file: File) -> Table:
    """Read `a` lines as arcs, and `e` lines, or PACE's bare pairs, as undirected edges."""
    problem, rows, lines, kinds = [], [], [], set()
    for line, text in uncommented(file.text, ("c", "#", "%")):
        cells = text.split()
        kind = "e" if cells[0].isdecimal() else cells.pop(0)
        if kind == "p":
            problem = cells
        elif kind in ("a", "e") and len(cells) > 1:
            kinds.add(kind)
            rows.append(cells)
            lines.append(line)
        elif kind not in ("n", "v", "s", "t", "d", "x"):  # which describe nodes, or a generator
            raise refusal(file.name, line, text, "is not a line of DIMACS.")
    undirected = is_undirected((kind == "a" for kind in kinds), file.name)
    headings = _DIMACS_COLUMNS.get(problem[0], ["weight"]) if problem else ["weight"]
    table = text_table(file.name, "DIMACS", rows, headings, undirected)
    table = replace(table, unit="line", places=lines)
    if undirected and (once := _once_each(table)) and len(once) < len(table):
        table = once.noting("each edge is listed from both its ends, and is taken once")
    if sizes := [int(cell) for cell in problem if cell.isdecimal() and len(cell) < 19]:
        table = _with_nodes(table, sizes[0])
    if sizes[1:] and sizes[1] not in (len(rows), len(table), 2 * len(rows)):
        table = table.noting(f"its `p` line promises {sizes[1]:,} edges")
    return table


def read_metis(file: File) -> Table | None:
    """Read a header of sizes, then the neighbours of node 1, 2 and so on, a line for each."""
    top, *rest = re.sub(r"(?m)^ *%.*\n?", "", file.text).strip().split("\n")
    header = top.split()
    if not 2 <= len(header) <= 4 or not all(x.isdecimal() and len(x) < 19 for x in header):
        return None
    nodes, edges, flags, constraints = map(int, [*header, *["0", "1"][len(header) - 2 :]])
    lines = [line.split() for line in rest] if len(rest) <= nodes else []
    has_sizes, has_node_weights, has_weights = (digit == "1" for digit in f"{flags:03}"[-3:])
    first, step = has_sizes + has_node_weights * constraints, 1 + has_weights
    if sum(len(cells[first:]) for cells in lines) not in (2 * edges * step, edges * step):
        return None
    rows = [
        [str(node), *cells[at : at + step]]
        for node, cells in enumerate(lines, 1)
        for at in range(first, len(cells), step)
    ]
    table = _once_each(text_table(file.name, "METIS", rows, ["weight"], undirected=True))
    return _with_nodes(table, nodes) if table else None


def read_hcp(file: File) -> Table:
    """Read a Hamiltonian cycle problem of TSPLIB, as a list of edges or of neighbours."""
    top, _, data = file.text.partition("EDGE_DATA_SECTION")
    if not data:
        raise InputError(f"{file.name} is in TSPLIB's format, but only its type HCP lists edges.")
    section = re.split("[A-Z]", data, maxsplit=1)[0].strip(" :")
    runs = [run.split() for run in section.split("-1")]
    if "ADJ_LIST" in top:
        rows = [[run[0], other] for run in runs for other in run[1:]]
    else:
        rows = [runs[0][at : at + 2] for at in range(0, len(runs[0]), 2)]
    table = text_table(file.name, "TSPLIB", rows, undirected=True)
    table = _once_each(table) or table
    if size := re.search(r"DIMENSION\s*:?\s*(\d{1,18})", top):
        table = _with_nodes(table, int(size[1]))
    if "FIXED_EDGES" in data:
        table = table.noting("its fixed edges are taken as ordinary ones")
    return table


def read_urpp(file: File) -> Table:
    """Read a rural postman instance of Corberán, Plana and Sanchis, with its required edges."""
    rows, lines, required = [], [], "1"
    for number, line in uncommented(file.text, ()):
        if line.startswith("LISTA_ARISTAS"):
            required = "0" if "NOREQ" in line else "1"
        elif found := re.fullmatch(_URPP_EDGE, line):
            rows.append([*found.groups(), required])
            lines.append(number)
        elif line.startswith("("):
            raise refusal(file.name, number, line, "is not an edge with one cost both ways.")
    counts = re.findall(r"(?m)^\s*ARISTAS_(?:NO)?REQ\s*:\s*(\d{1,18})", file.text)
    if (promised := sum(map(int, counts))) not in (0, len(rows)):
        raise InputError(f"{file.name} declares {promised:,} edges, and lists {len(rows):,}.")
    table = text_table(file.name, "a rural postman instance", rows, ["cost", "required"])
    return replace(table, undirected=True, unit="line", places=lines)


def read_matrix_market(file: File) -> Table:
    """Read each entry of a square matrix as an edge, which is undirected if the matrix is."""
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    data = b"%%" + file.utf8.lstrip(b"% \n")  # the Network Repository writes one sign
    try:
        height, width, entries, _, field, symmetry = mminfo(io.BytesIO(data))
        check_count(max(height, entries), file.name)
        matrix = coo_array(mmread(io.BytesIO(data + b"\n")))
    except (ValueError, OverflowError) as error:
        raise InputError(f"{file.name} is not valid Matrix Market: {error}") from None
    if height != width or field == "complex":
        raise InputError(f"{file.name} is no graph, whose matrix would be square and real.")
    undirected = symmetry != "general"
    kept = (matrix.row >= matrix.col) | (not undirected)
    columns = [matrix.row + 1, matrix.col + 1, *([] if field == "pattern" else [matrix.data])]
    rows = list(zip(*(map(str, column[kept].tolist()) for column in columns), strict=True))
    table = text_table(file.name, "Matrix Market", rows, ["weight"], undirected=undirected)
    return _with_nodes(table, height)


def read_graph6(file: File) -> Table | None:
    """Read one line of graph6 or sparse6. Its nodes count from 0, and the file's parts from 1."""
    lines = re.sub(_GRAPH6_HEADER, "", file.text).split()
    sizes = list(map(_graph6_size, lines))
    if not lines or None in sizes:
        return None
    import networkx as nx

    part = choose_part(file, "graphs", [str(at + 1) for at in range(len(lines))])
    line = lines[int(part) - 1]
    check_count(sizes[int(part) - 1] or 0, file.name)
    is_sparse = line.startswith(":")
    graph = (nx.from_sparse6_bytes if is_sparse else nx.from_graph6_bytes)(line.encode())
    rows = [(str(u), str(v)) for u, v in graph.edges()]
    how = ("sparse6" if is_sparse else "graph6") + (f", graph {part}" if lines[1:] else "")
    table = text_table(file.name, how, rows, undirected=True)
    return replace(table, nodes={str(node): {} for node in graph})


def _graph6_size(line: str) -> int | None:
    """Return the number of nodes, which takes one, three or six letters, if the line is valid."""
    found = re.fullmatch(r":?(?P<size>[?-}]|~[?-}][?-~]{2}|~~[?-~]{6})(?P<edges>[?-~]*)", line)
    if not found:
        return None
    letters = found["size"].removeprefix("~").removeprefix("~")
    nodes = int("".join(f"{ord(letter) - 63:06b}" for letter in letters), 2)
    is_whole = len(found["edges"]) == (nodes * (nodes - 1) // 2 + 5) // 6  # six pairs a letter
    return nodes if is_whole or line.startswith(":") else None


def _once_each(table: Table) -> Table | None:
    """If every edge is listed from both of its ends, keep one of the two. Otherwise None."""
    rows = list(zip(table.source, table.target, *table.columns.values(), strict=True))
    times = Counter(rows)
    if any(times[v, u, *rest] != count for (u, v, *rest), count in times.items()):
        return None
    return table.take([at for at, (u, v, *_) in enumerate(rows) if (len(u), u) <= (len(v), v)])


def _with_nodes(table: Table, count: int) -> Table:
    """Add the nodes that the file declares, so that those without an edge are reported."""
    check_count(count, table.name)
    first = 0 if "0" in table.source or "0" in table.target else 1
    return replace(table, nodes={str(node): {} for node in range(first, first + count)})
