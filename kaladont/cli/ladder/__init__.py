"""Word ladders: change one letter at a time, through real words (fool, pool, poll, pole...)."""

from argparse import ArgumentParser

from kaladont.cli.ladder import check, index, longest, play, puzzle, solve, stats
from kaladont.cli.options import actions_of

_ACTIONS = {
    "solve": solve,
    "longest": longest,
    "stats": stats,
    "index": index,
    "puzzle": puzzle,
    "check": check,
    "play": play,
}


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)
    for name, module in _ACTIONS.items():
        module.configure(add_action(name, module.__doc__ or "", module.run))
