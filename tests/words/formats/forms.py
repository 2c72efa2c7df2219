"""One list of words, written in each of the ways that people save one."""

import bz2
import csv
import gzip
import io
import json
import lzma
import unicodedata
import zipfile

import openpyxl

WORDS = ["ćevap", "apetit", "Novi Sad", "adresa", "sađa", "đačić", "ićan", "anđeo", "žličica"]


def lines(rows, end="\n", encoding="utf-8"):
    return "".join(f"{row}{end}" for row in rows).encode(encoding)


def each(pattern, words, *above):
    rows = (pattern.format(w=word, i=at, n=5000 - 7 * at) for at, word in enumerate(words, 1))
    return lines([*above, *rows])


def counted(words):
    return [(word, 5000 - 7 * at) for at, word in enumerate(words)]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def workbook(sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def as_json(value):
    return json.dumps(value).encode()


FORMS = {
    "clean.txt": lines,
    "notepad.txt": lambda w: "\r\n".join(w).encode("utf-8-sig"),
    "old-mac.txt": lambda w: lines(w, "\r"),
    "line-separators.txt": lambda w: lines(w, "\u2028"),
    "dos.txt": lambda w: lines(w, "\r\n") + b"\x1a",
    "excel-unicode.txt": lambda w: lines(w, "\r\n", "utf-16"),
    "unmarked-le.txt": lambda w: lines(["#", *w], "\n", "utf-16-le"),
    "unmarked-be.txt": lambda w: lines(["#", *w], "\n", "utf-16-be"),
    "utf-32.txt": lambda w: lines(w, "\n", "utf-32"),
    "unmarked-32.txt": lambda w: lines(w, "\n", "utf-32-be"),
    "decomposed.txt": lambda w: lines(unicodedata.normalize("NFD", x) for x in w),
    "typed.txt": lambda w: each("  {w}\xa0\n", [*map(str.upper, w), w[0]], "# Mine, so far", ""),
    "invisible.txt": lambda w: lines(f"\ufeff{x[0]}\xad\u200b{x[1:]}\u200d\u200e" for x in w),
    "indented.txt": lambda w: each("\t{w}\t", w),
    "remarks.txt": lambda w: each("{w}  # note {i}", w, "/" * 80, "// my own"),
    "titled.txt": lambda w: lines(["My words:", *w]),
    "underlined.txt": lambda w: lines(["Popis", "=====", *w]),
    "own-length.txt": lambda w: lines([len(w), *w]),
    "fenced.txt": lambda w: lines(["```text", *w, "```"]),
    "one-line.txt": lambda w: lines([", ".join(w)]),
    "sentence.txt": lambda w: lines([", ".join(w) + "."]),
    "brackets.txt": lambda w: lines(["[" + ", ".join(w) + "]"]),
    "one-line-titled.txt": lambda w: lines(["Words for the game", "", "; ".join(w)]),
    "ideographic-commas.txt": lambda w: lines(["、".join(w)]),
    "wrapped.txt": lambda w: f"{', '.join(w[:2])},\n{', '.join(w[2:])}\n".encode(),
    "trailing-commas.txt": lambda w: each("'{w}',", w),
    "quoted.txt": lambda w: each('"{w}"', w),
    "numbered.txt": lambda w: each("{i}. {w}", w, "Best words", ""),
    "numbered-tight.txt": lambda w: each("{i}){w}", w),
    "bullets.txt": lambda w: each("• {w}", w),
    "frequencies.txt": lambda w: each("{w} {n}", w),
    "frequencies-headed.txt": lambda w: each("{w}   {n:,}", w, "word count"),
    "uniq-c.txt": lambda w: each("{n:7} {w}", w),
    "rank-and-count.txt": lambda w: each("{i} {w} ({n})", w),
    "colons.txt": lambda w: each("{w}: {n}", w),
    "ranked.tsv": lambda w: each("{i}\t{w}\t{n}", w),
    "one-column.csv": lambda w: table([["Exported on Monday"], [""], ["Word"], *zip(w)]),
    "quoted.csv": lambda w: table([("unknown", "x"), *counted(w)], quoting=csv.QUOTE_ALL),
    "excel-titled.csv": lambda w: each("{w};{n},5", w, "\ufeffPopis riječi;", ";", "oblik;udio"),
    "dated.csv": lambda w: each("{w},{n}", w, "Exported,2024-05-01", "word,count"),
    "excel-sep.csv": lambda w: each("{i}|{w}", w, "sep=|"),
    "pandas.csv": lambda w: each("{i},{w},noun,{n}", w, ",word,class,count"),
    "total.csv": lambda w: table([*counted(w), ("Total", sum(n for _, n in counted(w)))]),
    "markdown.md": lambda w: each("| {w} | {n} |", w, "| word | n |", "|---|--:|"),
    "list.json": as_json,
    "json-unnamed": lambda w: json.dumps(w, indent=2, ensure_ascii=False).encode("utf-16"),
    "wrapped.json": lambda w: as_json({"title": "mine", "data": {"words": w}}),
    "counts.json": lambda w: as_json(dict(counted(w))),
    "pairs.json": lambda w: as_json(counted(w)),
    "records.json": lambda w: as_json([{"n": n, "form": x} for x, n in counted(w)]),
    "records.jsonl": lambda w: lines(json.dumps({"word": x, "tag": "noun"}) for x in w),
    "python-list.txt": lambda w: repr(list(w)).encode(),
    "module.js": lambda w: f"// mine\nexport const W = new Set({json.dumps(w)});\nuse(W);".encode(),
    "script.py": lambda w: lines(["import os", "W = (", *(f"  {x!r},  # a" for x in w), ")"]),
    "Main.java": lambda w: f"String[] w = {{{json.dumps(w)[1:-1]}}};".encode(),
    "flash-cards.txt": lambda w: each("<div><b>{w}</b>&nbsp;[sound:{i}.mp3]</div>", w),
    "variants.txt": lambda w: lines([*w, f"{w[0]}(2)"]),
    "sheet.xlsx": lambda w: workbook({"A": [["A title"], [], ["word", "frequency"], *counted(w)]}),
    "bare.xlsx": lambda w: workbook({"Read me": [["hello"]], "B": list(zip(w)), "C": []}),
    "stems.dic": lambda w: each("{w}/AB\tpo:noun", w, len(w)),
    "stems-unnamed": lambda w: each("{w}/{i}", w, len(w)),
    "clean.txt.gz": lambda w: gzip.compress(lines(w), mtime=0),
    "counts.csv.xz": lambda w: lzma.compress(table(counted(w)), preset=0),
    "clean.bz2": lambda w: bz2.compress(lines(w)),
    "clean.zip": lambda w: zipped({"README": "hi", "__MACOSX/._w": "x", "a/w.txt": lines(w)}),
}
