"""Commands act on the throw that is on the screen, say what they changed, and are taken back by one Undo."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pi.loop.commands import (
    MendRoll,
    NewGame,
    NextPlayersRoll,
    PressContinue,
    PressStop,
    Redo,
    Rematch,
    TakeUp,
    Undo,
)
from pi.storage import Store
from tests.support.games import WORKED_EXAMPLE, drop_dead
from tests.support.stepped import card, in_question

SAMPLES = Path(__file__).parents[1] / "storage" / "samples"
FIFTY = NewGame("fifty", ("Cleo", "Dad"))


def said(table, kind):
    return table.log.of(kind)[-1].call


ANNS_ROLLS = ["Ann 13466", "Ann 66625"]


@pytest.mark.parametrize(("throw", "leaning"), [("11346", True), ("1134", False)])
def test_the_next_players_roll_is_the_throw_in_question_not_an_older_one(sit_down, throw, leaning):
    table = sit_down("13466 66625")
    table.throw(throw, leaning)
    offer = table.page["hand_overs"][0]
    assert (offer["number"], offer["to"], offer["changes"]) == (None, "Ben", "Ann goes from 0 to 38.")
    assert table.send(NextPlayersRoll()) is None
    assert (card(table), table.game.player, in_question(table)) == ([*ANNS_ROLLS, "Ann stop"], "Ben", throw)
    table.type("11346")
    assert card(table)[-1] == "Ben 11346"


def test_no_throw_is_handed_over_when_the_forgotten_stop_wins(sit_down):
    table = sit_down("13466 66625", target=30)
    table.throw("11346")
    assert table.page["stop_wins"]
    assert table.page["hand_overs"] == []
    assert "Press Stop" in table.send(NextPlayersRoll())
    assert (card(table), in_question(table)) == (ANNS_ROLLS, "11346")


def test_a_scored_roll_after_a_stop_that_wins_is_dropped_only_by_agreement(sit_down):
    table = sit_down("66666 11346", target=30)
    assert "Ann had already won" in table.send(NextPlayersRoll())
    assert table.send(NextPlayersRoll(2, drop_impossible=True)) is None
    assert table.game.winners == ("Ann",)


@pytest.mark.parametrize("number", [None, 2])
@pytest.mark.parametrize("since", ["346", "346 214", "346 214 stop"])
def test_a_forgotten_stop_can_be_noticed_late(sit_down, since, number):
    table = sit_down(f"66666 35421 {since}")
    before = card(table)
    assert [offer["number"] for offer in table.page["hand_overs"]] == [2]
    assert table.send(NextPlayersRoll(number)) is None
    assert card(table) == ["Ann 66666", "Ann stop", "Ben 35421", *(f"Ben {move}" for move in since.split())]
    table.send(Undo())
    assert card(table) == before


def test_handing_over_a_named_roll_leaves_the_throw_in_question_open(sit_down):
    table = sit_down("66666 35421")
    table.throw("346", leaning=True)
    table.send(NextPlayersRoll(2))
    table.send(PressContinue())
    assert card(table) == ["Ann 66666", "Ann stop", "Ben 35421", "Ben 346"]


def test_a_command_from_before_a_question_does_not_answer_it(sit_down):
    table = sit_down("35421")
    table.throw("346", leaning=True)
    seen = table.snapshot.revision
    table.throw("116", leaning=True)
    assert "moved on" in table.send(PressContinue(revision=seen))
    assert in_question(table) == "116"


@pytest.mark.parametrize(
    ("throw", "leaning", "moves"), [("346", True, []), ("11346", False, ["Ann stop", "Ben 11346"])]
)
def test_two_stops_from_a_phone_count_once(sit_down, throw, leaning, moves):
    table = sit_down("35421")
    table.throw(throw, leaning)
    table.send(PressStop())
    assert "counts once" in table.send(PressStop(revision=table.snapshot.revision), after_s=0.3)
    assert (card(table)[1:], table.page["stop_waiting"]) == (moves, leaning)


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    ("throw", "leaning", "commands"),
    [
        ("346", True, [PressStop(), PressStop()]),
        ("34", False, [PressStop()]),
        ("34", False, [PressContinue()]),
        ("11346", False, [PressStop()]),
        ("11346", True, [NextPlayersRoll()]),
        ("346", True, [MendRoll(1, (2, 2, 2, 2, 2))]),
        ("1346", False, [MendRoll(1, (3, 6, 4, 2, 1))]),
        ("346", True, [FIFTY]),
    ],
)
def test_one_undo_brings_back_a_throw_that_was_in_question(sit_down, throw, leaning, commands, restart):
    table = sit_down("35421")
    table.throw(throw, leaning)
    for command in commands:
        assert table.send(command) is None
    if restart:
        table.restart()
    table.send(Undo())
    assert (card(table), in_question(table)) == (["Ann 35421"], throw)
    table.send(PressContinue())
    assert card(table)[1:] == (["Ann 346"] if throw == "346" else [])


def test_a_throw_that_was_hard_to_read_is_still_asked_about_when_it_comes_back(sit_down):
    table = sit_down("35421")
    table.throw("11346", leaning=True)
    for command in (PressContinue(), Undo(), PressStop()):
        table.send(command)
    assert (card(table), in_question(table)) == (["Ann 35421", "Ann stop"], "11346")


def test_an_undo_by_accident_costs_neither_the_roll_nor_the_next_throw(sit_down):
    table = sit_down("35421")
    table.send(Undo())
    table.throw("346")
    table.send(Redo())
    table.send(PressContinue())
    assert card(table) == ["Ann 35421", "Ann 346"]


def test_a_new_game_by_accident_does_not_cost_the_next_throw_of_the_old_one(sit_down):
    table = sit_down("35421")
    table.send(FIFTY)
    table.throw("346")
    table.send(Undo())
    table.send(PressContinue())
    assert card(table) == ["Ann 35421", "Ann 346"]


def test_dropping_a_throw_leaves_what_was_undone_to_be_redone(sit_down):
    table = sit_down("35421")
    table.send(Undo())
    table.throw("346")
    table.send(PressContinue())
    table.restart()
    table.send(Redo())
    assert card(table) == ["Ann 35421"]


def test_in_confirm_mode_continue_arms_a_roll_and_scores_no_tidied_dice(sit_down):
    table = sit_down("35421", confirm=True)
    table.tray.accept = lambda: pytest.fail("the dice in the tray were asked for")
    table.send(PressContinue())
    assert not table.snapshot.needs_continue


def test_reviving_a_games_last_die_keeps_the_turn_and_the_win(sit_down):
    table = sit_down(WORKED_EXAMPLE, target=25)
    assert table.send(MendRoll(5, (3,))) is None
    assert (table.game.scores["Ann"], table.game.winners) == (32, ("Ann",))
    assert said(table, "mend") == "Corrected. Ann goes from 29 to 32."
    table.restart()
    table.send(Undo())
    assert said(table, "undo") == "Undone: the mend. Ann goes from 32 to 29."
    assert (len(card(table)), table.game.winners) == (5, ("Ann",))


def test_reviving_the_die_that_has_just_ended_a_turn_lets_its_player_roll_on(sit_down):
    table = sit_down(WORKED_EXAMPLE)
    table.send(MendRoll(5, (3,)))
    assert (table.game.player, table.game.turn_total, table.game.dice) == ("Ann", 32, 1)
    assert "Ann has 32 this turn, not yet banked." in said(table, "mend")


def test_a_mend_that_takes_away_a_win_must_be_agreed_to(sit_down):
    table = sit_down("66666 stop", target=30)
    assert "Ann would no longer have won" in table.send(MendRoll(1, (6, 6, 6, 6, 4)))
    table.send(MendRoll(1, (6, 6, 6, 6, 4), drop_impossible=True))
    assert said(table, "mend") == "Corrected. Ann goes from 30 to 28. The win is taken from Ann."


@pytest.mark.parametrize("restart", [False, True])
def test_undo_after_deleting_the_last_game_leaves_older_wins_alone(sit_down, restart):
    table = sit_down("66666 stop", target=30)
    older = table.snapshot.game_id
    table.send(Rematch())
    table.type("66666 stop")
    last = table.snapshot.game_id
    table.send(Rematch())
    table.store.delete_game(last)
    if restart:
        table.restart()
    assert "nothing to undo" in table.send(Undo())
    assert table.store.history.game(older).winners == ("Ann",)


def test_a_game_named_on_the_command_line_has_nothing_before_it(sit_down):
    earlier = sit_down("66666 stop", target=30)
    earlier.switch_off()
    table = sit_down(target=30)
    assert "nothing to undo" in table.send(Undo())


def test_an_unfinished_game_is_taken_up_and_stays_in_hand_over_a_restart(sit_down):
    table = sit_down("35421")
    unfinished = table.snapshot.game_id
    assert table.page["in_play"]
    table.send(FIFTY)
    assert "unfinished game is kept" in said(table, "notice")
    assert not table.page["in_play"]
    table.type("66")
    table.send(TakeUp(unfinished))
    table.restart()
    assert card(table) == ["Ann 35421"]
    table.send(Undo())
    assert card(table) == ["Cleo 66"]
    assert len(table.store.history.games()) == 2


def test_only_another_unfinished_game_can_be_taken_up(sit_down):
    table = sit_down("66666 stop", target=30)
    won = table.snapshot.game_id
    table.send(Rematch())
    assert "is over" in table.send(TakeUp(won))
    assert "being played" in table.send(TakeUp(table.snapshot.game_id))
    assert "no stored game" in table.send(TakeUp("nothing"))


def test_house_rules_that_carry_over_are_called(sit_down):
    table = sit_down("66666 stop", target=30, bust="lose")
    table.send(Rematch())
    assert said(table, "start").endswith("first to 30. When the last die dies: lose the turn's points.")


def test_a_game_is_dated_by_its_first_move(sit_down, tmp_path):
    table = sit_down()
    with closing(sqlite3.connect(tmp_path / "games.db")) as db, db:
        db.execute("UPDATE games SET started_at = '2020-01-01T00:00:00+00:00'")
    table.restart()
    now = datetime.now(UTC).replace(microsecond=0)
    table.type("35421")
    assert datetime.fromisoformat(table.store.history.games()[0]["started_at"]) >= now


def test_the_sample_of_format_2_opens_with_all_that_undo_needs(tmp_path):
    with Store.open(shutil.copytree(SAMPLES / "version-2", tmp_path / "data")) as store:
        game = store.resume()
        assert (game.scores, game.turn_total) == ({"Ann": 28, "Ben": 0}, 8)
        assert game.undo().undo().turn_total == 38
        assert game.throw_to_ask.roll.values == (3, 4, 6)
        assert game.redo().scores == {"Ann": 28, "Ben": 8}
        assert store.take_back().players == ("Cleo", "Dad")


def test_a_rematch_stored_in_format_1_can_still_be_taken_back(tmp_path):
    won = drop_dead("66666 stop", "target=30")
    with Store.open(tmp_path) as store:
        store.start(won)
        store.start(won.rematch())
    with closing(sqlite3.connect(tmp_path / "games.db")) as db:
        db.executescript("DROP TABLE in_hand; DROP TABLE corrections; PRAGMA user_version = 1")
    with Store.open(tmp_path) as store:
        assert store.take_back().winners == ("Ann",)


@pytest.mark.parametrize("history", ["{", "[]", '{"past": [{"at": 99}], "undone": []}', '{"past": 1}'])
def test_spoilt_corrections_never_cost_the_game(tmp_path, history):
    data = shutil.copytree(SAMPLES / "version-2", tmp_path / "data")
    with closing(sqlite3.connect(data / "games.db")) as db, db:
        db.execute("UPDATE corrections SET history = ?", (history,))
    with Store.open(data) as store:
        assert store.resume().scores == {"Ann": 28, "Ben": 0}
