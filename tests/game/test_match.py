import random

import pytest

from kaladont import InputError, load
from kaladont.game import Match, solve_game
from kaladont.game.match import Mistake, Review
from tests.game.minimax import answers, loaded, random_words, wins, without, word_wins


def position(words, played):
    return played[-1][-1] if played else None, without(words, *played)


@pytest.mark.parametrize("opponent", ["random", "perfect"])
def test_full_strength_never_loses_a_won_position(opponent):
    won = 0
    for seed in range(150):
        words, chance = random_words(seed, most=16), random.Random(seed)
        match, has_won = Match(loaded(words), seed=seed), False
        while not match.over:
            key, left = position(words, match.words)
            if len(match.words) % 2 == seed // 2 % 2:
                assert wins(key, left) or not has_won
                has_won = wins(key, left)
                assert word_wins(match.computer_move(), left) == has_won
            else:
                legal = answers(key, left)
                best = [word for word in legal if opponent == "perfect" and word_wins(word, left)]
                match.play(chance.choice(best or legal))
        assert has_won == (len(match.words) % 2 != seed // 2 % 2)
        won += has_won
    assert won > 50


def test_the_computer_keeps_to_its_vocabulary_and_plays_its_best_word():
    for seed in range(100):
        words, chance = random_words(seed), random.Random(seed)
        known = set(chance.sample(words, len(words) // 2))
        match = Match(loaded(words), seed=seed, vocabulary=known)
        while not match.over:
            key, left = position(words, match.words)
            choices = known.intersection(answers(key, left))
            assert match.computer_can_move == bool(choices)
            if choices and len(match.words) % 2:
                word = match.computer_move()
                assert word in choices
                assert word_wins(word, left) == any(word_wins(other, left) for other in choices)
            else:
                match.play(chance.choice(answers(key, left)))


def test_an_answerable_word_has_an_answer_if_any_word_has():
    for seed in range(100):
        words = random_words(seed)
        match = Match(loaded(words), seed=seed)
        match.computer_move(seed % 11, answerable=True)
        assert match.over != any(answers(word[-1], without(words, word)) for word in words)


def test_the_computer_wins_from_a_searched_croatian_key():
    table = load("croatian-counts")
    openings = solve_game(table).word_table()
    deep = openings[(openings.outcome == "lose") & openings.within.isna()].index
    for seed, opening in enumerate(random.Random(0).sample(list(deep), 3)):
        match = Match(table, seed=seed)
        match.play(opening)
        while not match.over:
            match.computer_move()
        assert len(match.words) % 2 == 0


def test_hints_stay_right_after_undo():
    for seed in range(100):
        words, chance = random_words(seed), random.Random(seed)
        match = Match(loaded(words), seed=seed)
        for _ in range(8):
            if match.over or (match.words and chance.random() < 0.4):
                assert match.undo()
            else:
                match.computer_move(strength=0)
            if not match.over:
                key, left = position(words, match.words)
                advice = match.hint()
                assert word_wins(advice.word, left) == wins(key, left) == (advice.outcome == "win")


def test_the_review_names_the_losers_last_mistake():
    for seed in range(150):
        words = random_words(seed)
        match = Match(loaded(words), seed=seed)
        while not match.over:
            match.computer_move(strength=3)
        played = match.words
        turns = [t for t in range(len(played), -1, -2) if wins(*position(words, played[:t]))]
        mistake, complete = match.review()
        assert complete
        assert (mistake is None) == (not turns)
        if mistake:
            assert (mistake.turn, mistake.played) == (turns[0] + 1, played[turns[0]])
            assert word_wins(mistake.better, without(words, *played[: turns[0]]))


def test_giving_up_in_a_won_position_is_the_mistake():
    match = Match(["jabuka", "kalodont"])
    match.play("jabuka")
    assert match.review() == Review(Mistake(2, None, "kalodont"), complete=True)


def test_a_stronger_computer_finds_the_killer_more_often():
    words = ["kalodont", *(f"ka{letter}ka" for letter in "abcdefgh")]

    def kills(strength):
        return sum(Match(words, seed=n).computer_move(strength) == "kalodont" for n in range(40))

    assert kills(0) < kills(5) < kills(10) == 40


def test_nothing_can_be_played_or_undone_out_of_turn():
    match = Match(["kalodont"])
    assert not match.undo()
    match.play("kalodont")
    for act in (match.hint, match.computer_move, lambda: match.computer_move(0)):
        with pytest.raises(InputError, match="game is over"):
            act()
    with pytest.raises(InputError, match="strength must be"):
        match.computer_move(11)
