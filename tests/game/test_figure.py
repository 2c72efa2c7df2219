from matplotlib.text import Text

from kaladont.figures import render_figure
from kaladont.game import bar_killers, solve_game
from kaladont.game.figure import plot_keys, plot_shares

WORDS = ["jabuka", "kasa", "saka", "kalodont", "$x$y"]
GAMES = {"Allowed": solve_game(WORDS), "Barred": solve_game(bar_killers(WORDS))}


def test_a_key_keeps_its_place_in_every_panel_that_has_it():
    figure = plot_keys(GAMES)
    allowed, barred = ({t.get_text(): t.get_position() for t in ax.texts} for ax in figure.axes)
    assert allowed.keys() - barred.keys() == {"$x", "$y", "nt"}
    assert barred.items() <= allowed.items()
    assert render_figure(figure, "png").startswith(b"\x89PNG")


def test_the_shares_of_a_game_fill_its_bar():
    figure = plot_shares({"Rule": GAMES}, "A finding")
    assert round(sum(bar.get_width() for bar in figure.axes[0].patches)) == 200
    assert "A finding" in [text.get_text() for text in figure.findobj(Text)]
