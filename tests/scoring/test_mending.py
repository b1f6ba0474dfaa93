"""Mending a past roll, and giving a roll to the next player."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from scoring import IllegalMove, Roll, hand_over, mend
from scoring.mending import hand_overs
from scoring.views import mend_json
from tests.support.games import WORKED_EXAMPLE, any_game, drop_dead, fifty, game_of


def dropped(mended):
    return [impossible.step.number for impossible in mended.impossible]


def test_a_mend_after_the_turn_changes_the_score_and_nothing_else():
    mended = mend(drop_dead(f"{WORKED_EXAMPLE} 66666"), 2, (3, 4, 4))
    assert (mended.game.scores, mended.game.turn_total, dropped(mended)) == ({"Ann": 27, "Ben": 0}, 30, [])


def test_killing_a_die_that_was_thrown_again_lists_that_roll_and_spares_the_next_player():
    mended = mend(drop_dead("35421 346 stop 66666 stop"), 1, (3, 5, 4, 2, 2))
    assert mended.warnings() == ["Ann's roll of 3 4 6 in round 1 would be dropped: Ann had 2 dice to roll."]
    assert mended.game.scores == {"Ann": 7, "Ben": 30}


def test_reviving_the_last_die_banks_the_turn_when_the_dice_had_been_passed_on():
    mended = mend(drop_dead(f"{WORKED_EXAMPLE} 66666"), 5, (6,))
    assert (mended.game.scores["Ann"], mended.game.player, mended.game.turn_total) == (35, "Ben", 30)
    assert dropped(mended) == []


def test_the_rest_of_a_turn_that_ends_early_is_not_given_to_the_next_player():
    mended = mend(drop_dead("66666 33333 stop 11111"), 1, (2, 2, 2, 2, 2))
    assert (dropped(mended), mended.game.player, mended.game.turn_total) == ([2, 3], "Ben", 5)


def test_a_mend_can_take_back_a_win_or_bring_it_forward():
    assert mend(drop_dead("66666 stop", "target=30"), 1, (6, 6, 6, 6, 4)).game.player == "Ben"
    mended = mend(drop_dead("66664 stop 11111", "target=30"), 1, (6, 6, 6, 6, 6))
    assert (mended.game.winners, dropped(mended)) == (("Ann",), [3])


def test_an_extra_roll_that_was_never_thrown_is_passed_up():
    mended = mend(fifty("12 66 34 44", "again=on"), 1, (2, 2))
    assert (mended.game.scores, dropped(mended)) == ({"Ann": 10, "Ben": 25}, [])


def test_a_mended_roll_keeps_its_picture():
    game = fifty().apply(Roll((1, 2), "picture"))
    assert mend(game, 1, [2, 2]).game.last.move.picture == "picture"


@pytest.mark.parametrize(
    ("number", "values"), [(0, (1,)), (2, (1,)), (9, (1,)), (1, (1, 2)), (1, (1, 2, 3, 4, 7))]
)
def test_a_mend_that_names_no_roll_or_no_dice_is_refused(number, values):
    with pytest.raises(IllegalMove):
        mend(drop_dead("35421 stop"), number, values)


@given(any_game(), st.data())
def test_every_later_roll_stays_with_its_player_or_is_listed(game, data):
    rolls = [step for step in game.steps() if isinstance(step.move, Roll)]
    assume(rolls)
    chosen = data.draw(st.sampled_from(rolls))
    values = data.draw(st.tuples(*[st.integers(1, 6)] * len(chosen.move.values)))
    mended = mend(game, chosen.number, values)
    kept = [step for step in rolls if step.number not in dropped(mended)]
    assert [(step.seat, step.move.values) for step in mended.game.steps() if isinstance(step.move, Roll)] == [
        (step.seat, values if step is chosen else step.move.values) for step in kept
    ]


def test_a_forgotten_stop_is_put_in_before_the_next_players_roll():
    game = drop_dead("66666 35421")
    handed = hand_over(game).game
    assert hand_overs(game) == [game.last]
    assert (handed.scores, handed.player, handed.turn_total, handed.dice) == (
        {"Ann": 30, "Ben": 0},
        "Ben",
        8,
        3,
    )


def test_handing_over_an_earlier_roll_moves_the_later_turns_along():
    mended = hand_over(drop_dead("66666 35421 111 stop 44444", players=("Ann", "Ben", "Cat")), 2)
    assert (mended.game.state.scores, mended.game.player, dropped(mended)) == ((30, 11, 0), "Cat", [])


def test_an_extra_roll_in_fifty_can_be_handed_over():
    assert hand_over(fifty("22 66", "again=on")).game.scores == {"Ann": 5, "Ben": 25}


@pytest.mark.parametrize(
    ("typed", "reason"), [("", "No one"), ("66666", "first roll"), ("35421 346", "starts with 5")]
)
def test_a_roll_that_the_next_player_could_not_have_made_stays(typed, reason):
    assert not hand_overs(drop_dead(typed))
    with pytest.raises(IllegalMove, match=reason):
        hand_over(drop_dead(typed))


@pytest.mark.parametrize(
    ("lines", "scores", "player", "turn_total"),
    [
        ("66666; 11111; stop; skip; 33333; stop", (30, 5, 15), "Ann", 0),
        ("66666; 11111; stop; skip; skip; 33333", (30, 5, 0), "Ann", 15),
        ("66666; 11111; stop; 33333; stop; skip", (30, 5, 15), "Ann", 0),
        ("66666; 11111; skip; 33333", (30, 0, 0), "Ben", 20),
        ("66666; 11111; leave Ann; 33333; stop", (30, 20, 0), "Cy", 0),
        ("66666; 11111; stop; leave Ben; 33333", (30, 5, 0), "Cy", 15),
    ],
)
def test_a_hand_over_never_moves_a_skip_to_another_player(lines, scores, player, turn_total):
    handed = hand_over(game_of("drop-dead", lines, players=("Ann", "Ben", "Cy")), 2)
    game = handed.game
    assert (game.state.scores, game.player, game.turn_total, dropped(handed)) == (
        scores,
        player,
        turn_total,
        [],
    )


@pytest.mark.parametrize("ending", ["stop", "skip", "leave Ann", "finish"])
def test_a_mended_die_stays_in_the_box_that_stop_had_filled(ending):
    mended = mend(game_of("yatzy", f"23456; {ending}"), 1, (2, 3, 4, 6, 6))
    filled = {
        box.key: box.points for box in mended.game.sheet(0) if not box.derived and box.points is not None
    }
    assert (filled, dropped(mended), mended.game.present) == (
        {"large-straight": 0},
        [],
        mended.before.present,
    )
    assert mend_json(mended)["scores"] == [{"player": "Ann", "was": 20, "now": 0}]


def test_a_mend_says_when_a_joker_forces_another_box_and_names_boxes_by_their_labels():
    stopped, chosen = (
        mend(game_of("yahtzee", f"44444; stop; 33335; {ending}", players=["Ann"]), 3, (3, 3, 3, 3, 3))
        for ending in ("stop", "score large-straight")
    )
    assert stopped.warnings() == ["Ann's stop in round 2 would fill Threes, not Three of a kind."]
    assert chosen.warnings() == [
        "Ann's choice of Large straight in round 2 would be dropped: "
        "Large straight is not open to Ann. Choose Threes."
    ]
