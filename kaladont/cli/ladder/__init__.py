"""Word ladders: change one letter at a time, through real words (fool, pool, poll, pole...)."""

from argparse import ArgumentParser

from kaladont.cli.ladder import lists, play, solve
from kaladont.cli.options import actions_of

_ACTIONS = {
    solve.solve: solve.configure_solve,
    solve.longest: solve.configure_longest,
    lists.stats: lists.configure_stats,
    lists.index: lists.configure_index,
    play.puzzle: play.configure_puzzle,
    play.check: play.configure_check,
    play.play: play.configure_play,
}


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)
    for run, configure_action in _ACTIONS.items():
        configure_action(add_action(run.__name__, run.__doc__ or "", run))
