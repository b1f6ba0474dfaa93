"""The rules of Drop Dead."""

from itertools import product

import pytest

from scoring import BadSetup, IllegalMove, Roll, WrongCount
from tests.support.games import WORKED_EXAMPLE, drop_dead, play


def test_the_worked_example_roll_by_roll():
    steps = drop_dead(WORKED_EXAMPLE).steps()
    assert [step.effect.points for step in steps] == [8, 13, 5, 3, 0]
    assert [step.after.turn_total for step in steps] == [8, 21, 26, 29, 0]
    assert [step.dead_dice for step in steps] == [2, 2, 3, 4, 5]
    assert [step.banked for step in steps] == [0, 0, 0, 0, 29]
    assert steps[0].effect.dead == (False, True, False, True, False)


@pytest.mark.parametrize("clean", [False, True])
def test_every_first_roll_scores_as_the_rule_reads(clean):
    start = drop_dead(rules="scoring=clean" if clean else "")
    for values in product(range(1, 7), repeat=5):
        alive = [value for value in values if value not in (2, 5)]
        game = start.apply(Roll(values))
        points = 0 if clean and len(alive) < 5 else sum(alive)
        assert (game.player, game.dice, game.turn_total) == (
            ("Ann", len(alive), points) if alive else ("Ben", 5, 0)
        )


@pytest.mark.parametrize(
    ("rules", "typed", "scores", "winners", "next_move"),
    [
        ("", "35421 346 stop", (21, 0), (), ("Ben", 5)),
        ("target=30", "66666 66666", (0, 0), (), ("Ann", 5)),
        ("target=30", "66666 stop", (30, 0), ("Ann",), (None, 0)),
        ("target=30", "66666 22255", (30, 0), ("Ann",), (None, 0)),
        ("dead=none", "22555 22555 22555", (57, 0), (), ("Ben", 5)),
        ("dead=none rolls=1", "22555", (19, 0), (), ("Ben", 5)),
        ("rolls=2", "35421 346", (21, 0), (), ("Ben", 5)),
        ("bust=lose", WORKED_EXAMPLE, (0, 0), (), ("Ben", 5)),
        ("bust=lose rolls=2", "66622 255", (0, 0), (), ("Ben", 5)),
        ("bust=lose rolls=2", "66622 256", (24, 0), (), ("Ben", 5)),
        ("rounds=1", "66666 stop 66666 22255", (30, 30), ("Ann", "Ben"), (None, 0)),
        ("rounds=2 target=10", "66666 stop 11111 stop", (30, 5), (), ("Ann", 5)),
        ("reset=never", "35421 stop 22255", (8, 0), (), ("Ann", 3)),
        ("reset=never", "35421 stop 22255 666 stop", (26, 0), (), ("Ann", 3)),
        ("reset=never", "35421 stop 22255 255", (8, 0), ("Ann",), (None, 0)),
        ("reset=never rounds=2", "22255 66622 stop 111 stop", (0, 21), ("Ben",), (None, 0)),
        ("dead=1,2,3,4,5,6 rounds=1", "12345 66666", (0, 0), ("Ann", "Ben"), (None, 0)),
    ],
)
def test_house_rules_alone_and_together(rules, typed, scores, winners, next_move):
    game = drop_dead(typed, rules)
    assert (game.state.scores, game.winners, (game.player, game.dice)) == (scores, winners, next_move)


def test_a_second_stop_skips_no_one():
    with pytest.raises(IllegalMove, match="Ben has not rolled yet"):
        drop_dead("35421 stop stop")


def test_the_wrong_number_of_dice_is_refused_with_the_right_one():
    with pytest.raises(WrongCount, match="Got 4 dice, but Ann has 3"):
        drop_dead("35421 3466")


def test_everyone_gets_their_rounds_when_the_last_in_the_list_starts():
    game = drop_dead("1 2 6 11111 stop 33333 stop", "rounds=1", ("Ann", "Ben", "Cat"), "roll-off")
    assert (game.player, game.round) == ("Ben", 1)
    assert play(game, "44444 stop").winners == ("Ben",)


def test_a_stop_tells_how_many_dice_come_next():
    assert drop_dead("35421").dice_after_stop == 5
    assert drop_dead("35421 stop 66666", "reset=never").dice_after_stop == 3
    assert drop_dead("66666", "target=30").dice_after_stop is None
    assert drop_dead().dice_after_stop is None


def test_six_dead_faces_with_a_target_are_refused():
    with pytest.raises(BadSetup, match="No one could win"):
        drop_dead(rules="dead=1,2,3,4,5,6")
