"""The two-player game: each word answers the last, and whoever cannot answer loses."""

from argparse import ArgumentParser

from kaladont.cli.game import play, solve
from kaladont.cli.options import actions_of


def configure(parser: ArgumentParser) -> None:
    add_action = actions_of(parser)
    for name, module in {"solve": solve, "play": play}.items():
        module.configure(add_action(name, module.__doc__ or "", module.run))
