"""Lights, sounds, calls and the terminal, drawn from a game of typed rolls."""

import io
import threading

import pytest
from rich.console import Console

from hardware.panel import Panel
from pi.loop.commands import PressStop, TypedRoll, Undo
from pi.loop.events import Event
from pi.outputs.lights import lights_for
from pi.outputs.panel import FANFARE, LINGER_S, STATUS, PanelOutput
from pi.outputs.threaded import BACKLOG, ThreadedOutput
from pi.outputs.voice import Voice
from pi.settings import Settings
from pi.terminal.board import TerminalBoard
from pi.terminal.keyboard import Keyboard
from tests.support.evening import Evening

WORKED_EXAMPLE = ["35421", "346", "214", "53", "2"]


class Patterns(dict):
    """A panel that keeps the latest pattern of each channel."""

    def play(self, channel, pattern):
        self[channel] = pattern

    def lit(self, after_s=0.0):
        return self["leds"].at(after_s)[0].bit_count()

    def beeps(self):
        return [seconds for value, seconds in self["buzzer"].steps if value]


def played(moves, *outputs, **options):
    evening = Evening(camera=False, **options)
    for output in outputs:
        evening.loop.add_output(output)
    for move in moves:
        evening.submit({"stop": PressStop(), "undo": Undo()}.get(move) or TypedRoll(tuple(map(int, move))))
    evening.play()
    return evening


def signalled(moves, **options):
    panel = Patterns()
    played(moves, PanelOutput(panel), **options)
    return panel


def test_the_fifth_dead_die_stays_lit_long_enough_to_be_seen():
    panel = signalled(WORKED_EXAMPLE)
    assert (panel.lit(), panel.lit(LINGER_S - 0.1), panel.lit(LINGER_S + 0.1)) == (5, 5, 0)


def test_after_an_undo_the_leds_are_right_again():
    assert signalled([*WORKED_EXAMPLE, "undo"]).lit() == 4


def test_in_fifty_the_leds_show_the_rollers_progress_and_then_the_next_players():
    panel = signalled(["11", "66", "11"], game="fifty")
    assert (panel.lit(), panel.lit(LINGER_S + 0.1)) == (1, 2)


def test_a_new_turn_beeps_and_winks_the_players_number():
    panel = signalled(["66666", "stop"] * 2, players=("Ann", "Ben", "Cy"))
    assert len(panel.beeps()) == 3
    assert [value for value, _ in panel["status"].steps].count(0) == 3


def test_a_win_has_its_tune_and_leaves_the_winners_number_lit():
    panel = signalled(["11111", "stop", "66666", "stop"], rules={"target": "30"})
    assert panel["buzzer"].steps[: len(FANFARE.steps)] == FANFARE.steps
    assert panel.lit(3600) == 2


def test_the_buzzer_can_be_off():
    panel = Patterns()
    played(WORKED_EXAMPLE, PanelOutput(panel, buzzer=False))
    assert "buzzer" not in panel


def test_a_fault_shows_on_the_status_led_until_it_is_over():
    evening, panel, shown = Evening(camera=False), Patterns(), []
    evening.loop.add_output(PanelOutput(panel))
    for reason in ("No camera.", None):
        evening.do(lambda reason=reason: evening.loop.report_fault("camera", reason))
        evening.do(lambda: shown.append((panel["status"], lights_for(evening.loop.snapshot).status)))
    evening.play()
    assert shown == [(STATUS["fault"], "fault"), (STATUS["ready"], "ready")]


class Ear(list):
    say = list.append

    def hush(self):
        pass


def heard(moves, settings=None, **options):
    ear = Ear()
    played(moves, Voice(ear, settings or Settings(calls="full")), **options)
    return ear


def test_brief_calls_give_the_total_and_more_only_when_something_happens():
    assert heard([*WORKED_EXAMPLE, "undo", "6", "stop"], Settings(), rules={"target": "35"})[1:] == [
        "8.",
        "21.",
        "26.",
        "29.",
        "Ann has 29. Ben.",
        "Undone: Ann's roll of 2. Ann goes from 29 to 0. Ann has 29 this turn, and 1 die to roll.",
        "35. Stop to win!",
        "Ann has 35. Ann wins with 35! Press Continue for a rematch.",
    ]
    assert heard(["66", "14", "25", "33"], Settings(), game="fifty", rules={"again": "on"})[1:] == [
        "Ann has 25. Roll again.",
        "Ann has 25. Ben.",
        "Ann.",
        "Crash! Back to 0. Ben.",
    ]


def test_the_voice_follows_the_language_setting():
    assert heard(["33311"], Settings(language="de", calls="full"))[1] == "Ann: 11. Noch 5 Würfel."


def test_drop_dead_can_be_played_by_ear():
    assert heard([*WORKED_EXAMPLE, "undo", "6", "stop"], rules={"target": "35"}) == [
        "Drop Dead for Ann and Ben, first to 35. Ann's turn.",
        "Ann: 8. 3 dice left.",
        "Ann: 13. That makes 21. 3 dice left.",
        "Ann: 5. That makes 26. 2 dice left.",
        "Ann: 3. That makes 29. 1 die left.",
        "Ann: nothing. No dice left. Ann banks 29. Ben's turn.",
        "Undone: Ann's roll of 2. Ann goes from 29 to 0. Ann has 29 this turn, and 1 die to roll.",
        "Ann: 6. That makes 35. 1 die left. Stop to win!",
        "Ann banks 35. Ann wins with 35! Press Continue for a rematch.",
    ]


def test_fifty_can_be_played_by_ear():
    assert heard(["66", "14", "25", "33"], game="fifty", rules={"again": "on"})[1:] == [
        "Ann: double 6. 25 points. Roll again.",
        "Ann: 1 and 4. Nothing. Ben's turn.",
        "Ben: 2 and 5. Nothing. Ann's turn, on 25.",
        "Ann: double 3. Crash! Back to 0. Ben's turn.",
    ]


def test_a_stalled_log_holds_up_nothing():
    release, shown = threading.Event(), []

    class Stalled:
        def show(self, snapshot, events):
            release.wait()
            shown.append(events)

    output = ThreadedOutput(Stalled())
    for _ in range(2 * BACKLOG):
        output.show(None, [Event("undo")])
    assert not shown
    release.set()
    output.close()


def test_a_threaded_output_that_fails_is_logged_once_and_still_shown_the_game(caplog):
    shown = []

    class Unplugged:
        def show(self, snapshot, events):
            shown.append(events[0].kind)
            raise RuntimeError("no display")

    output = ThreadedOutput(Unplugged())
    for kind in ("undo", "redo"):
        output.show(None, [Event(kind)])
    output.close()
    assert shown == ["undo", "redo"]
    assert caplog.messages == ["Unplugged failed, and the game goes on: RuntimeError('no display')"]


def screen(moves, height=24, encoding="utf-8", **options):
    evening = played(moves, **options)
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    with Panel() as panel:
        board = TerminalBoard(evening.loop.snapshot, panel, lambda: "")
        Console(file=file, width=80, height=height).print(board)
    file.seek(0)
    return file.read()


def test_the_terminal_shows_faces_with_the_dead_ones_marked():
    shown = screen(["35421"])
    assert shown.count("●") == 15
    assert shown.count("  dead  ") == 2
    assert "Ann: roll 3 dice, or stop and bank 8." in shown


def test_names_are_text_in_the_terminal():
    assert "[bold]:smile:" in screen([], players=("[bold]:smile:", "[/x]"))


def test_a_terminal_without_unicode_gets_plain_dice():
    assert "| o   o |" in screen(["66666"], encoding="ascii")


def test_32_players_fit_a_small_terminal_with_the_one_to_roll_in_view():
    shown = screen(["22222"] * 20, players=tuple(f"P{n}" for n in range(32)))
    assert len(shown.splitlines()) <= 24
    assert "> P20" in shown


@pytest.mark.parametrize(
    ("keys", "moves"),
    [
        ("6 6 6 6 6\r ", ["Ann 66666", "Ann stop"]),
        ("66667\x7f6\nundo\n", ["Ann 66666", "undo"]),
        ("\x1b[A123\x1566666\n\n", ["Ann 66666"]),
    ],
)
def test_space_is_stop_only_on_an_empty_line(keys, moves):
    evening = Evening(camera=False)
    with Panel() as panel:
        panel.listen(evening.loop.press)
        typist = threading.Thread(target=Keyboard(evening.loop, panel).type, args=[keys + "quit\n"])
        typist.start()
        evening.loop.run(None)
        typist.join()
    assert evening.log.moves == moves
