"""What `--help` shows: one screen with examples and the common options. `--help-all` has the rest.

An option is common if its command adds it outside any group, if `_COMMON` has it, or if one of the
command's examples uses it.
"""

import argparse
import re
import textwrap
from typing import Any, NoReturn

from kaladont.errors import InputError
from kaladont.wording import counted, sentence

# The commands by purpose, as `kaladont --help` lists them.
GROUPS = {
    "find and prove": {
        "solve": "find the longest chain in a word list or a graph, and prove it",
        "verify": "check a chain, and a certificate that none is longer",
        "optima": "count and list all the longest chains",
        "cover": "find the cheapest walk that takes every edge",
    },
    "see the imbalance": {
        "explain": "say step by step why the chain is shorter than the list",
        "stats": "show a list's imbalance, and where its words go",
        "plot": "draw a figure of a word list or a graph",
        "explore": "write a page on which to explore the imbalance",
    },
    "run experiments": {
        "reproduce": "recompute the published Croatian figures",
        "compare": "run every strategy on one word list or graph",
        "experiment": "run a study, report on its log, or verify its chains",
        "generate": "write a hard graph of a known family",
    },
    "play": {
        "game": "solve the two-player game, or play it",
        "ladder": "solve, make and play word ladders",
    },
    "prepare data": {
        "words": "show how a source is read, or write it out clean",
        "data": "list and download the named word lists and graphs",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}

# A command shows those that begin with its name.
_EXAMPLES = [
    "kaladont solve english --chain chain.txt --certificate proof.txt",
    "kaladont solve edges.csv --weight km --closed --at-most km=10",
    "kaladont verify english --chain chain.txt --certificate proof.txt",
    "kaladont optima english --commonest 500 --sample 3",
    "kaladont cover edges.csv --weight km --undirected --route route.csv",
    "kaladont explain croatian-counts",
    "kaladont explain english --output page.html",
    "kaladont stats croatian-counts",
    "kaladont stats english --key ng",
    "kaladont plot imbalance english --output imbalance.png",
    "kaladont explore croatian-counts english --output page.html",
    "kaladont reproduce",
    "kaladont compare croatian-counts",
    "kaladont compare english --strategy greedy --strategy exact",
    "kaladont experiment run experiments/quick.toml --output my-study",
    "kaladont experiment report my-study",
    "kaladont experiment verify experiments/records.toml",
    "kaladont generate grid 20 --output grid.csv",
    "kaladont game solve croatian-counts",
    "kaladont game play english --bar-all-killers --commonest 5000",
    "kaladont ladder solve fool sage",
    "kaladont ladder longest --length 3 --common",
    "kaladont ladder stats --length 4",
    "kaladont ladder index --words words.txt --output words.index",
    "kaladont ladder puzzle --difficulty hard --seed 7",
    "kaladont ladder check cold cord card ward warm",
    "kaladont ladder play --length 5 --difficulty easy",
    "kaladont words words.txt --show-dropped --output clean.txt",
    "kaladont data list",
    "kaladont data fetch croatian",
]

_COMMON = {
    *("--rules", "--overlap", "--weight"),
    *("--start", "--end", "--closed", "--undirected", "--simple", "--at-most"),
    *("--words", "--common", "--length", "--difficulty"),
}

# Options that a command has with the rest of their group, only to say why it cannot honour them.
_REFUSED = {
    "optima": {"--undirected", "--at-most", "--at-least", "--per-group", "--via"},
    "cover": {"--group"},
    "explore": {"--undirected"},
    "game solve": {"--weight", "--group"},
    "game play": {"--weight", "--group"},
}


class Parser(argparse.ArgumentParser):
    """A parser with a short help and a full one, whose errors are `InputError`s."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings, add_help=False, allow_abbrev=False)
        # Without this, `--start-near -33.9,18.4` would be read as two flags.
        self._negative_number_matcher = re.compile(r"-\.?\d")
        self.add_argument("-h", "--help", action="help", help=argparse.SUPPRESS)
        self.add_argument("--help-all", action=_HelpAll, nargs=0, help=argparse.SUPPRESS)
        self.set_defaults(parser=self)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{sentence(message)}. See `{self.prog} --help`.")

    def flags(self) -> list[str]:
        """Return every option's flag, whether the help lists it or not."""
        return [flag for action in self._actions for flag in action.option_strings]

    def format_help(self, everything: bool = False) -> str:
        examples = [line for line in _EXAMPLES if f"{line} ".startswith(f"{self.prog} ")]
        common = _COMMON.union(*map(str.split, examples))
        refused = _REFUSED.get(self.prog.removeprefix("kaladont "), set())
        arguments = self._positionals._group_actions
        sections = {"arguments": arguments}
        if arguments and isinstance(arguments[0], argparse._SubParsersAction):
            sections = {"actions": arguments[0]._get_subactions()}
        options, more = [], 0
        for group in self._action_groups[1:]:  # the first holds the arguments
            for option in group._group_actions:
                if option.help == argparse.SUPPRESS or option.option_strings[0] in refused:
                    continue
                if everything or group is self._optionals or option.option_strings[0] in common:
                    title = str(group.title) if everything else "options"
                    sections.setdefault(title, []).append(option)
                    options.append(option)
                else:
                    more += 1

        page = _Formatter(prog=f"{self.prog} [options]" if options else self.prog)
        page.add_usage(None, [option for option in options if option.required] + arguments, [])
        page.add_text(self.description)
        for title, actions in sections.items():
            page.start_section(title)
            page.add_arguments(actions)
            page.end_section()

        text = page.format_help()
        if self.epilog:
            text += f"\n{self.epilog}\n"
        text += "\nexamples:\n" + "".join(f"  {line}\n" for line in examples)
        if more:
            text += f"\n`{self.prog} --help-all` lists {counted(more, 'more option')}.\n"
        return text


class _Formatter(argparse.HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        """Keep names such as local-search and --time-limit in one piece."""
        return textwrap.wrap(text, width, break_on_hyphens=False)


class _HelpAll(argparse.Action):
    def __call__(self, parser: Any, *_: Any) -> NoReturn:
        print(parser.format_help(everything=True), end="")
        raise SystemExit


def overview() -> str:
    """List the commands under their purposes, which argparse cannot do by itself."""
    lines = ["usage: kaladont COMMAND ...", ""]
    lines += ["The provably longest chain in any word list or graph."]
    for purpose, commands in GROUPS.items():
        lines += ["", f"{purpose}:"]
        lines += [f"  {name:<12}{summary}" for name, summary in commands.items()]
    lines += ["", "examples:", "  kaladont solve english", "  kaladont compare croatian-counts"]
    lines += ["", "Every command has --help. `kaladont --version` prints the version."]
    return "\n".join(lines)
