"""The loop's promises to its senders and its outputs."""

import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware.errors import SourceError
from hardware.frames import Frame, FrameSource
from pi.errors import RefusedError, StaleError
from pi.loop.commands import (
    ForgetPlayer,
    MendRoll,
    NewGame,
    NextPlayersRoll,
    PressContinue,
    PressStop,
    Redo,
    Rematch,
    TypedRoll,
    Undo,
)
from pi.loop.loop import Loop
from pi.loop.pictures import in_order_of
from pi.loop.tray import Tray
from pi.settings import Settings
from pi.storage import GameHistory, Store
from tests.support.evening import Evening, running
from tests.support.waiting import wait_until
from vision.reading import Die, Doubt

SIXES = TypedRoll((6, 6, 6, 6, 6))
BLANK = np.zeros((8, 8, 3), np.uint8)


def test_a_move_is_on_disk_before_it_is_announced(tmp_path):
    stored_lengths = []

    class Witness:
        def show(self, snapshot, events):
            if events and events[0].kind == "roll":
                stored_lengths.append(GameHistory.open(tmp_path).game(snapshot.game_id).length)

    with Store.open(tmp_path) as store:
        evening = Evening(camera=False, store=store)
        evening.loop.add_output(Witness())
        evening.submit(SIXES)
        evening.submit(SIXES)
        evening.play()
    assert stored_lengths == [1, 2]


def test_two_phones_pressing_undo_together_take_back_one_move():
    loop = Evening(camera=False).loop
    with running(loop) as do:
        do(SIXES)
        seen = do(SIXES).revision
        first, second = loop.submit(Undo(revision=seen)), loop.submit(Undo(revision=seen))
        assert first.result(60).game.turn_total == 30
        assert isinstance(second.exception(60), StaleError)


@pytest.mark.parametrize(
    "command",
    [
        TypedRoll((6, 6)),
        TypedRoll((7, 1, 1, 1, 1)),
        NewGame("chess", ("Ann",)),
        NewGame("fifty", ("Ann", "ann")),
        MendRoll(9, (1, 1, 1, 1, 1)),
        MendRoll(1, (2, 2, 2, 2, 2)),
    ],
)
def test_a_refused_command_changes_nothing(command):
    loop = Evening(camera=False).loop
    with running(loop) as do:
        do(SIXES)
        before = do(SIXES)
        with pytest.raises(RefusedError):
            do(command)
        assert loop.snapshot is before


def test_a_mend_drops_later_moves_only_when_told_to():
    with running(Evening(camera=False).loop) as do:
        do(SIXES)
        do(SIXES)
        assert do(MendRoll(1, (6, 6, 6, 6, 2), drop_impossible=True)).game.turn_total == 24


def test_a_forgotten_player_leaves_the_game_in_hand():
    with running(Evening(camera=False).loop) as do:
        do(SIXES)
        game = do(ForgetPlayer("Ann")).game
    assert "Ann" not in game.players
    assert game.turn_total == 30


def test_after_a_restart_the_win_before_a_rematch_can_still_be_undone(tmp_path):
    with Store.open(tmp_path) as store:
        evening = Evening(camera=False, store=store, rules={"target": "30"})
        for command in (SIXES, PressStop(), Rematch()):
            evening.submit(command)
        evening.play()
    with Store.open(tmp_path) as store:
        loop = Loop(store, store.resume(), Tray(), Settings())
        with running(loop, resumed=True) as do:
            assert do(Undo()).game.turn_total == 30


def test_an_output_that_fails_stops_neither_the_scoring_nor_the_others(caplog):
    class Broken:
        def show(self, snapshot, events):
            raise RuntimeError("unplugged")

    evening = Evening(camera=False)
    evening.loop._outputs.insert(0, Broken())
    evening.submit(SIXES)
    evening.submit(PressStop())
    assert evening.play().moves == ["Ann 66666", "Ann stop"]
    assert caplog.text.count("unplugged") == 1


def test_a_camera_that_gives_no_frame_holds_up_no_command():
    class Silent(FrameSource):
        live = True
        ended = threading.Event()

        def frames(self):
            self.ended.wait()
            yield from ()

        def interrupt(self):
            self.ended.set()

    with running(Evening(camera=False).loop, Silent()) as do:
        assert do(SIXES).game.turn_total == 30


class Damaged(FrameSource):
    def frames(self):
        yield Frame(0, 0.0, BLANK)
        raise SourceError("The film is damaged.")


def test_end_is_the_last_event_even_when_the_film_is_damaged():
    evening = Evening(camera=False)
    with pytest.raises(SourceError):
        evening.loop.run(Damaged())
    assert evening.log.events[-1].kind == "end"


def test_outliving_a_damaged_film_shows_a_fault_and_plays_on():
    loop = Evening(camera=False).loop
    with running(loop, Damaged(), outlive_source=True) as do:
        wait_until(lambda: loop.snapshot.faults)
        assert do(SIXES).faults == {"camera": "The film is damaged."}


def test_a_command_after_the_end_is_refused_at_once():
    evening = Evening(camera=False)
    evening.play()
    assert isinstance(evening.loop.submit(SIXES).exception(0), RefusedError)


def test_the_camera_idles_when_no_one_plays_and_wakes_for_a_throw():
    evening = Evening("fifty", idle_after_s=1.0)
    asked = []
    evening.set_idle = lambda idle: asked.append((idle, evening.game.length))
    frames = evening.frames
    evening.frames = lambda: (
        frame for frame in frames() if frame.index % 3 == 0 or not (asked and asked[-1][0])
    )
    evening.wait(2)
    evening.throw([6, 6])
    assert evening.play().moves == ["Ann 66"]
    assert asked[:2] == [(True, 0), (False, 0)]


def test_typed_values_find_their_dice():
    sure, doubtful = Die(6, 10, 0, 40, 1.0), Die(6, 90, 0, 40, 0.5, Doubt.UNCLEAR)
    paired = in_order_of([4, 6], [doubtful, sure])
    assert [(die.value, die.x) for die in paired] == [(4, 90), (6, 10)]
    assert in_order_of([4], [doubtful, sure]) == []


FACES = st.lists(st.integers(1, 6), min_size=5, max_size=5)
DEEDS = st.one_of(
    FACES,
    FACES,
    st.sampled_from([PressStop(), PressContinue(), Undo(), Redo(), Rematch(), NextPlayersRoll()]),
    st.builds(MendRoll, st.integers(0, 4), FACES.map(tuple), st.booleans()),
    st.tuples(
        st.sampled_from([["stop"], ["continue"], ["stop", "continue"]]), st.sampled_from([0.1, 2.2, 5.2])
    ),
)


@settings(max_examples=15)
@given(st.lists(DEEDS, max_size=25), st.sampled_from(["listed", "roll-off"]))
def test_whatever_people_do_the_journal_holds_the_game_that_is_shown(deeds, first):
    evening = Evening(camera=False, rules={"target": "25"}, first=first)
    for deed in deeds:
        if isinstance(deed, list):
            evening.do(lambda faces=deed: evening.loop.submit(TypedRoll(tuple(faces[: evening.game.dice]))))
        elif isinstance(deed, tuple):
            evening.press(*deed[0], hold_s=deed[1])
        else:
            evening.submit(deed)
    evening.play()
    assert all(isinstance(future.exception(0), RefusedError | None) for future in evening.futures)
    stored = evening.store.history.game(evening.loop.snapshot.game_id)
    assert (stored.state, stored.length) == (evening.game.state, evening.game.length)
