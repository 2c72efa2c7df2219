import pytest

from kaladont import InputError
from kaladont.game import bar_killers
from tests.game.minimax import answers, loaded, random_words, without


def answerable(words):
    return [word for word in sorted(words) if answers(word[-1], without(words, word))]


@pytest.mark.parametrize("repeat", [False, True])
def test_barring_equals_its_definition(repeat):
    for seed in range(400):
        words = random_words(seed, most=10)
        expected = answerable(words)
        while repeat and answerable(expected) != expected:
            expected = answerable(expected)
        if expected:
            assert list(bar_killers(loaded(words), repeat=repeat)) == expected
        else:
            with pytest.raises(InputError, match="leaves no word"):
                bar_killers(loaded(words), repeat=repeat)
