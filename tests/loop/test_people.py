"""People come and go, and every game is played, through the loop and the journal."""

import csv
import json
import random
import shutil
from pathlib import Path

import pytest

from pi.errors import RefusedError
from pi.loop import commands
from pi.storage import Store
from pi.terminal.typed import parse_line
from scoring import HeadStart, IllegalMove, Join, Rename, Roll, games, mend, new_game
from tests.support.games import any_move, as_seen, game_of
from tests.support.stepped import SteppedTable


@pytest.fixture
def table(tmp_path):
    table = SteppedTable(tmp_path)
    yield table
    table.switch_off()


@pytest.mark.parametrize(
    "line",
    ["join Cy", "leave Ann", "Leave ben", "skip", "FINISH", "rename Ann to Annie", "head start Ben 100"],
)
def test_each_change_survives_a_restart_and_so_do_its_undo_and_redo(table, line):
    table.enter("66666")
    before = table.game.players, table.game.state
    assert table.enter(line) is None
    after = table.game.players, table.game.state
    assert after != before
    for command, expected in (("undo", before), ("redo", after)):
        table.restart()
        table.enter(command)
        table.restart()
        assert (table.game.players, table.game.state) == expected
        assert [seat["name"] for seat in table.store.history.games()[0]["players"]] == list(expected[0])


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("JOIN  Mary Jo", Join("Mary Jo")),
        ("join 007", Join("007")),
        ("rename Player 2, 奶奶", Rename("Player 2", "奶奶")),
        ("rename Ann Annie", Rename("Ann", "Annie")),
        ("head-start Player 2 50", HeadStart("Player 2", 50)),
    ],
)
def test_names_are_typed_as_they_are(line, move):
    assert parse_line(line) == commands.Play(move)


@pytest.mark.parametrize("line", ["join", "leave ", "rename Ann", "head-start Ann", "keep"])
def test_half_a_move_is_refused_with_an_example(line):
    with pytest.raises(RefusedError, match="Type it like this"):
        parse_line(line)


def test_the_buttons_skip_a_player_and_tell_the_standings(table):
    table.enter("66666", "stop")
    table.press("stop", "continue")
    assert table.log.of("notice")[-1].call == "Ann 30, Ben 0. Ben's turn."
    table.press("continue", hold_s=5.2)
    table.press("stop", "continue")
    table.press("continue")
    assert (table.game.player, table.log.of("skip")[0].call) == ("Ann", "Ben is skipped.")


def test_the_buttons_choose_a_short_game_and_then_a_full_one_again(table):
    for target in (100, 500):
        table.press("continue", hold_s=5.2)
        for buttons in ("continue", "stop continue", "stop", "continue"):
            table.press(*buttons.split())
        assert (table.game.rules.target, table.game.players) == (target, ("Ann", "Ben"))


@pytest.mark.parametrize(
    ("presses", "name"),
    [("stop stop", "drop-dead"), ("stop stop stop", "fifty"), ("stop+continue stop", "farkle")],
)
def test_the_first_page_of_the_menu_wraps_as_recordings_expect(table, presses, name):
    table.press("continue", hold_s=5.2)
    for buttons in (*presses.split(), "continue", "continue"):
        table.press(*buttons.split("+"))
    assert (table.game.rules.name, len(table.log.of("start"))) == (name, 2)


def test_a_question_outlasts_a_join_and_a_skip_hands_on_the_next_players_throw(table):
    table.throw("66622")
    table.throw("11111")
    table.enter("join Cy")
    assert table.snapshot.question
    table.enter("skip")
    assert (table.game.scores["Ann"], table.game.player, table.game.turn_total) == (18, "Ben", 5)


def test_a_new_name_keeps_its_colour_and_its_figures(table):
    colour = table.store.colours(["Ann", "Ben"])["Ben"]
    table.enter("skip", "66666", "finish", "rename Ben to Benji")
    benji = next(row for row in table.store.history.players() if row["name"] == "Benji")
    assert (benji["colour"], benji["wins"]) == (colour, 1)


@pytest.mark.parametrize(
    "lines", ["join Zelda; leave Zelda", "join Zelda; undo", "join Zelda; rename Zelda\tZ"]
)
def test_a_deleted_guest_leaves_no_trace_and_a_backup_brings_them_back(tmp_path, lines):
    with Store.open(tmp_path / "data") as store:
        game = game_of("fifty", f"66; 12; {lines}")
        store.start(mend(game, 2, (1, 1)).game if "leave" in lines else game)
        game_id = store.game_id
        store.start(game_of("pig", "6"))
        store.history.backup(tmp_path / "backup")
        store.forget_player("zelda")
        assert store.history.game(game_id).scores["Ann"] == 25
        assert not any(b"Zelda" in file.read_bytes() for file in (tmp_path / "data").glob("games.db*"))
        assert store.merge(tmp_path / "backup").notes() == []
        assert store.history.game(game_id).players == game.players


@pytest.mark.parametrize("name", list(games()))
def test_any_evening_of_any_game_is_stored_mended_and_exported(tmp_path, name):
    rng, faces = random.Random(name), 0
    with Store.open(tmp_path) as store:
        for first in ("listed", "roll-off") * 3:
            game = new_game(name, ["Ann", "Ben"], {}, first)
            store.start(game)
            for _ in range(80):
                rolls = [step for step in game.steps() if isinstance(step.move, Roll)]
                try:
                    if (chance := rng.random()) < 0.15:
                        game = game.undo() if chance < 0.1 else game.redo()
                    elif chance < 0.2 and rolls:
                        step = rng.choice(rolls)
                        game = mend(game, step.number, (rng.randint(1, 6), *step.move.values[1:])).game
                    else:
                        game = game.apply(any_move(game, rng))
                except IllegalMove:
                    continue
                store.save(game)
                assert not game.state.left & {*game.state.winners, game.seat}
            assert as_seen(store.history.game(store.game_id)) == as_seen(game)
            faces += sum(len(step.move.values) for step in game.steps() if isinstance(step.move, Roll))
        assert store.history.fairness().dice == faces
        assert not any("error" in game for game in json.loads("".join(store.history.export("json")))["games"])
        assert "roll" in {
            row["move"] for row in csv.DictReader("".join(store.history.export("csv")).splitlines())
        }
        store.history.backup(tmp_path / "backup")
    with Store.open(None) as other:
        assert other.merge(tmp_path / "backup").restored == len(other.history.games()) > 0


def test_the_sample_of_format_2_has_every_kind_of_move(tmp_path):
    sample = Path(__file__).parents[1] / "storage" / "samples" / "version-2"
    with Store.open(shutil.copytree(sample, tmp_path / "data")) as store:
        game = store.history.game("5a3b1e000002")
    assert (game.lineup, game.scores) == (("Ann", "Ben"), {"Annie": 17, "Ben": 20, "Cy": 50})
    assert game.redo().winners == ("Ben",)
