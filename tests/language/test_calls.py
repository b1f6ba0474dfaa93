"""The words for a roll and a turn, in full and in brief."""

from dataclasses import replace

import pytest

from pi.loop import calls
from pi.loop.brief_calls import brief
from pi.loop.events import Event
from scoring import Effect, Game, Roll, Rules
from tests.support.games import game_of


class OneRoll(Rules):
    dice = 1

    def set_up(self):
        self.rounds = 3

    def roll(self, state, values):
        return self.end_turn(replace(state, turn_total=values[0])), Effect(values[0], words="Well thrown!")

    def turn_prompt(self, state):
        return "Roll with your eyes shut."


def said_of_last_roll(game):
    """The full and the brief calls of the roll, and then of whoever is next."""
    roll, turn = (
        Event("roll", {}, calls.roll(game, game.last, game.last.move)),
        Event("turn", {}, calls.next_up(game)),
    )
    return [roll.call, turn.call], [brief(event, [roll, turn], game) for event in (roll, turn)]


def test_a_rulebooks_own_words_are_followed_by_what_was_banked_and_by_its_prompt():
    full, short = said_of_last_roll(Game(OneRoll(), ("Ann", "Ben")).apply(Roll((4,))))
    assert full == ["Ann: Well thrown! Ann banks 4.", "Ben: Roll with your eyes shut."]
    assert short == ["Well thrown! Ann has 4.", "Ben: Roll with your eyes shut."]


def test_the_last_turn_is_called_with_the_score_to_beat_and_a_tie_is_no_win():
    full, short = said_of_last_roll(
        game_of("farkle", "222234; stop; 223346", "target=1000", ["Ann", "Ben", "Cy"])
    )
    assert (full[1], short[1]) == ("Cy's turn. Last turn: 1000 to beat.", "Cy. Last turn: 1000 to beat.")
    full, _ = said_of_last_roll(game_of("farkle", "222234; stop; 333342", "target=1000"))
    assert full[0] == "Ben: 1000. Stop to share the win!"


def test_a_third_farkle_says_what_it_costs_and_what_is_left():
    _, short = said_of_last_roll(game_of("farkle", "222234; stop" + "; 223346" * 3, "farkles=300", ["Ann"]))
    assert short[0] == "Farkle, the third in a row! That costs 300. Ann has 700."


@pytest.mark.parametrize(
    ("name", "lines", "heard"),
    [
        ("pig", "", "No one has rolled yet."),
        ("drop-dead", "35421; 346; stop", "Ann threw 3, 4 and 6."),
        ("yahtzee", "33416; keep 334; 52", "Ann threw 5 and 2. With those held, that is 2, 3, 3, 4 and 5."),
        ("free", "1111116", "6 ones and 1 six."),
    ],
)
def test_the_dice_can_be_heard(name, lines, heard):
    assert calls.dice_heard(game_of(name, lines)) == heard
