"""What the two buttons mean, with rolls typed in."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.panel import Edge
from pi.loop.commands import TypedRoll
from pi.loop.gestures import Gesture, Gestures
from pi.outputs.lights import lights_for
from pi.outputs.state import page_state
from tests.support.evening import Evening, running
from tests.support.waiting import wait_until


class Phone:
    def __init__(self, asks=True):
        self.asks, self.paired = asks, False

    def asking(self):
        return self.asks

    def approve(self):
        self.paired = True
        return True


def after_a_roll(values=(6, 6, 6, 6, 6), **options):
    evening = Evening(camera=False, **options)
    evening.submit(TypedRoll(values))
    return evening


def after_a_win(**options):
    evening = after_a_roll(rules={"target": "30"}, **options)
    evening.press("stop", then_s=2)
    return evening


def test_stop_acts_on_release_however_long_it_was_held():
    evening = after_a_roll()
    evening.press("stop", hold_s=40, at_s=evening.table.now_s)
    evening.wait(39)
    seen_while_held = []
    evening.do(lambda: seen_while_held.extend(evening.log.moves))
    evening.wait(2)
    assert evening.play().moves == ["Ann 66666", "Ann stop"]
    assert seen_while_held == ["Ann 66666"]


def test_pressing_stop_again_skips_nobody():
    evening = after_a_roll()
    evening.press("stop")
    evening.press("stop", then_s=3)
    evening.press("stop")
    log = evening.play()
    assert log.moves == ["Ann 66666", "Ann stop"]
    assert len(log.of("refused")) == 1
    assert evening.game.player == "Ben"


def test_both_held_undoes_once_and_neither_stops_nor_continues():
    evening = after_a_roll()
    evening.submit(TypedRoll((1, 1, 1, 1, 1)))
    evening.press("stop", "continue", hold_s=9)
    log = evening.play()
    assert log.moves == ["Ann 66666", "Ann 11111", "undo"]
    assert not log.of("continue", "menu")


def test_both_tapped_does_nothing():
    evening = after_a_roll()
    evening.press("stop", "continue", hold_s=1.5)
    assert evening.play().events[-2].kind == "roll"


def test_a_jammed_button_leaves_the_other_working():
    evening = after_a_roll()
    evening.press("stop", hold_s=1000, at_s=0)
    evening.wait(31)
    evening.press("continue")
    assert evening.play().of("continue")


def test_continue_after_a_win_starts_a_rematch():
    evening = after_a_win()
    evening.press("continue")
    evening.press("continue")
    assert len(evening.play().of("start")) == 2
    assert evening.game.scores == {"Ann": 0, "Ben": 0}
    assert evening.game.rules.target == 30


def test_a_press_in_the_moment_of_winning_does_not_sweep_the_win_away():
    evening = after_a_roll(rules={"target": "30"})
    evening.press("stop")
    evening.press("continue")
    evening.play()
    assert evening.game.winners == ("Ann",)


def test_a_win_can_be_undone_until_the_rematch_has_a_roll():
    evening = after_a_win()
    evening.press("continue")
    evening.press("stop", "continue", hold_s=2.2)
    evening.play()
    assert (evening.game.player, evening.game.turn_total) == ("Ann", 30)


def test_after_the_rematchs_first_roll_undo_stays_in_the_rematch():
    evening = after_a_win()
    evening.press("continue")
    evening.submit(TypedRoll((1, 1, 1, 1, 1)))
    for _ in range(2):
        evening.press("stop", "continue", hold_s=2.2)
    assert len(evening.play().of("refused")) == 1
    assert evening.game.length == evening.game.turn_total == 0


def test_the_menu_picks_a_game_and_then_the_number_of_players():
    evening = after_a_roll()
    evening.press("continue", hold_s=5.2)
    for button in ("stop", "continue", "stop", "continue"):
        evening.press(button, then_s=0.5)
    log = evening.play()
    offered = [event.details["choice"] for event in log.of("menu")]
    assert offered == ["Drop Dead", "Fifty", "2 players", "3 players", None]
    assert log.moves == ["Ann 66666"]
    assert (evening.game.rules.name, evening.game.players) == ("fifty", ("Ann", "Ben", "Player 3"))


def test_a_game_picked_by_accident_is_undone():
    evening = after_a_roll()
    evening.press("continue", hold_s=5.2)
    for _ in range(2):
        evening.press("continue", then_s=0.6)
    evening.press("stop", "continue", hold_s=2.2)
    assert len(evening.play().of("start")) == 2
    assert evening.game.turn_total == 30


def test_the_menu_left_alone_returns_to_the_game():
    evening = after_a_roll()
    evening.press("continue", hold_s=5.2)
    evening.press("stop", then_s=21)
    evening.press("stop")
    assert evening.play().moves == ["Ann 66666", "Ann stop"]


def test_a_roll_closes_the_menu():
    evening = after_a_roll()
    evening.press("continue", hold_s=5.2)
    evening.submit(TypedRoll((1, 1, 1, 1, 1)))
    evening.play()
    assert evening.loop.snapshot.menu is None
    assert evening.game.turn_total == 35


def hold_stop(buttons, seconds):
    return buttons.edge(Edge("stop", True, 0.0)) + buttons.edge(Edge("stop", False, seconds))


def test_stop_held_while_a_phone_asks_pairs_and_makes_no_move():
    assert hold_stop(Gestures(Phone().asking), 5.5) == [Gesture.PAIR]


def test_an_ordinary_press_never_pairs():
    assert hold_stop(Gestures(Phone().asking), 0.9) == [Gesture.STOP]
    assert hold_stop(Gestures(Phone(asks=False).asking), 9) == [Gesture.STOP]


def test_a_pairing_hold_counts_down_and_makes_no_move_if_it_is_let_go():
    buttons = Gestures(Phone().asking)
    buttons.edge(Edge("stop", True, 0.0))
    countdown = []
    for now_s in (0.5, 1.0, 2.5, 4.0):
        buttons.tick(now_s)
        countdown.append(buttons.pairing_countdown)
    assert countdown == [None, 4, 3, 1]
    assert buttons.edge(Edge("stop", False, 4.0)) == [Gesture.NOT_PAIRED]
    assert buttons.pairing_countdown is None


@pytest.mark.parametrize(
    ("down_s", "gesture"), [(58, Gesture.NOT_PAIRED), (63, Gesture.NOT_PAIRED), (90, Gesture.STOP)]
)
def test_a_hold_that_ends_after_the_request_has_run_out_makes_no_move(down_s, gesture):
    now_s, gestures = 0, []
    buttons = Gestures(lambda: now_s < 60)
    for now_s in range(100):
        if now_s in (down_s, down_s + 6):
            gestures += buttons.edge(Edge("stop", now_s == down_s, now_s))
        gestures += buttons.tick(now_s)
    assert gestures == [gesture]


def test_the_countdown_reaches_the_page_and_the_leds():
    loop = Evening(camera=False).loop
    loop.pairing = phone = Phone()
    with running(loop) as do:
        do(TypedRoll((6, 6, 6, 6, 6)))
        down_s = time.monotonic() - 1.1
        loop.press(Edge("stop", True, down_s))
        wait_until(lambda: loop.snapshot.pairing_countdown)
        counting = loop.snapshot
        loop.press(Edge("stop", False, down_s + 4))
        wait_until(lambda: loop.snapshot.pairing_countdown is None)
    assert page_state(counting, {})["pairing_countdown"] == lights_for(counting).leds > 0
    assert (loop.snapshot.game.turn_total, phone.paired) == (30, False)


def test_a_phone_gains_nothing_from_a_hold_that_began_before_it_asked():
    phone = Phone(asks=False)
    buttons = Gestures(phone.asking)
    buttons.edge(Edge("stop", True, 0.0))
    assert buttons.tick(8.0) == []
    phone.asks = True
    assert buttons.tick(8.1) + buttons.tick(12.0) == []
    assert buttons.tick(13.2) == [Gesture.PAIR]


def test_a_recorded_hold_cannot_pair():
    evening = after_a_roll()
    evening.loop.pairing = phone = Phone()
    evening.press("stop", hold_s=6)
    evening.play()
    assert not phone.paired


@given(
    st.lists(st.tuples(st.sampled_from(["stop", "continue"]), st.booleans(), st.floats(0, 8)), max_size=30)
)
def test_any_mashing_gives_at_most_one_gesture_for_each_press(steps):
    buttons, now_s, gestures = Gestures(), 0.0, []
    for button, down, wait_s in steps:
        now_s += wait_s
        gestures += buttons.edge(Edge(button, down, now_s))
    assert len(gestures) <= sum(down for _, down, _ in steps)
    assert Gesture.PAIR not in gestures
