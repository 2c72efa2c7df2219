"""The two-player game: whoever cannot answer loses.

>>> solve_game(["jabuka", "kasa", "saka", "kalodont"])
<Solution: 1 winning, 3 losing, 0 unknown>
"""

from kaladont.game.arcs import bar_killers
from kaladont.game.match import Match
from kaladont.game.solving import Solution, solve_game

__all__ = ["Match", "Solution", "bar_killers", "solve_game"]
