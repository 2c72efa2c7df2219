"""A list of strings in a program, such as `const WORDS = ["cold", "cord"];`, turned into JSON."""

import re

from kaladont.errors import InputError

# Code up to the bracket that opens the list, and the lines that may come before it.
_DECLARATION = re.compile(
    r"""(?m)^ *(?:[\w$][^"'`\n]{0,120}(?:=|<-)|export default|c(?=\())[^"'`\n]{0,60}?"""
    r"""(?=[\[({]\s*(?:(?://|#).*\s+)?["'`])"""
)
_CODE = re.compile(r"(?:\s*(?:(?:import|from|package|use|using)\b|//|#|/?\*|<\?).*)*\s*")
_CONSTANTS = {"True": "true", "False": "false", "None": "null"}
_HAS_KEY = re.compile(r"""\s*(["'])(?:(?!\1).)*\1\s*:""")
_TOKEN = re.compile(
    r"""(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`\n]*`)"""
    r"|(?P<comment>//.*|#.*|/\*(?s:.*?)\*/)|(?P<opening>[\[({])|(?P<closing>[\])}])"
    r"""|[^"'`/#\[\](){}]+|."""
)


def find_list(text: str) -> int | None:
    """Return where a program's list opens, if the text begins as such a program does."""
    code = _CODE.match(text, 0, 4000)
    assert code
    declaration = _DECLARATION.match(text, text.rfind("\n", 0, code.end()) + 1)
    return declaration.end() if declaration else None


def as_json(text: str, start: int, name: str, *, to_end: bool = False) -> str:
    r"""Rewrite the list that opens at `start`, and keep the numbers of its lines.

    The code after the list is left out, unless the list should reach `to_end`.

    >>> as_json("w = {'a', `b`, /* c */}; f(w)", 4, "my.js")
    '["a", "b" ]'
    """
    pieces, closers = ["\n" * text.count("\n", 0, start)], []
    for token in _TOKEN.finditer(text, start):
        piece = token[0]
        if token.lastgroup == "string" and piece[0] != '"':
            piece = '"' + re.sub(r"""\\.|\"""", _escaped, piece[1:-1]) + '"'
        elif token.lastgroup == "comment":
            piece = "\n" * piece.count("\n")
        elif token.lastgroup == "opening":
            is_object = piece == "{" and _HAS_KEY.match(text, token.end())
            piece = "{" if is_object else "["
            closers.append("}" if is_object else "]")
        elif token.lastgroup == "closing":
            _drop_last_comma(pieces)
            piece = closers.pop()
        elif token.lastgroup != "string":
            piece = re.sub("True|False|None", lambda name: _CONSTANTS[name[0]], piece)
        pieces.append(piece)
        if not closers:
            rest = text[token.end() :]
            if _DECLARATION.search(rest):
                raise InputError(f"{name} is a program with several lists. Keep only one.")
            return "".join(pieces) + (rest if to_end else "")
    return "".join(pieces)


def _escaped(found: re.Match[str]) -> str:
    """Of a string in single quotes, only the quotes are escaped otherwise than in JSON."""
    return {"\\'": "'", '"': '\\"'}.get(found[0], found[0])


def _drop_last_comma(pieces: list[str]) -> None:
    last = next(at for at in reversed(range(len(pieces))) if pieces[at].strip())
    if pieces[last].rstrip().endswith(","):
        pieces[last] = "".join(pieces[last].rsplit(",", 1))
