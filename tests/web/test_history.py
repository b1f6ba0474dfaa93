"""Mending, looking back, and taking the games away."""

import csv
import io

import pytest

from pi.storage.backup import MAX_BACKUP_BYTES
from tests.support.scoreboard import served


def mend(table, game_id, **fields):
    return table.call("POST", f"/ui/games/{game_id}/mend", fields, table.pair())


def scores(table, game_id):
    return table.call("GET", f"/ui/games/{game_id}", token=table.pair()).json["scores"]


@pytest.mark.parametrize("past", [False, True])
def test_a_mend_that_loses_moves_waits_until_exactly_those_are_agreed(table, past):
    table.play("35421", "346", "stop")
    game_id = table.loop.snapshot.game_id
    if past:
        table.start("fifty")
    kills_a_die = {"move": 1, "was": [3, 5, 4, 2, 1], "values": [2, 5, 4, 2, 1]}
    (lost,) = mend(table, game_id, **kills_a_die).json["impossible"]
    assert "3 4 6" in lost
    assert mend(table, game_id, **kills_a_die, dropping=["something else"]).json["impossible"] == [lost]
    assert scores(table, game_id)["Ann"] == 21
    assert mend(table, game_id, **kills_a_die, dropping=[lost]).json["impossible"] is None
    assert scores(table, game_id)["Ann"] == 5


def test_a_mend_of_a_roll_that_another_phone_changed_is_refused(table):
    table.play("11111", "stop")
    game_id = table.loop.snapshot.game_id
    assert mend(table, game_id, move=1, was=[1] * 5, values=[6, 1, 1, 1, 1]).status == 200
    assert mend(table, game_id, move=1, was=[1] * 5, values=[1, 1, 1, 1, 3]).status == 409
    assert scores(table, game_id)["Ann"] == 10


@pytest.mark.parametrize("move", [0, -1, 2, 10**30])
def test_only_a_roll_can_be_mended(table, move):
    table.play("11111", "stop")
    assert mend(table, table.loop.snapshot.game_id, move=move, was=[1] * 5, values=[3] * 5).status == 409


def test_past_games_come_a_page_at_a_time(table):
    for _ in range(25):
        table.start("fifty")
        table.play("66")
    first = table.call("GET", "/ui/games", token=table.pair()).json
    rest = table.call("GET", f"/ui/games?before={first['games'][-1]['id']}", token=table.pair()).json
    assert (len(first["games"]), first["more"], len(rest["games"]), rest["more"]) == (24, True, 1, False)
    assert table.call("GET", "/ui/games/unknown", token=table.pair()).status == 404


def test_a_name_stays_text_in_the_spreadsheet(table):
    table.start(players=["=1+1", "Zoë"])
    table.play("11111", "stop", "33333")
    text = table.call("GET", "/ui/export.csv", token=table.pair()).body.decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert "Zoë" in cells
    assert any(cell.endswith("=1+1") for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_a_backup_carries_the_games_to_another_dicecam(table, tmp_path):
    table.play("66666", "stop")
    backup = table.call("GET", "/ui/backup", token=table.pair()).body
    with served(tmp_path / "other") as other:
        assert other.call("PUT", "/ui/backup", backup, other.pair()).json == {"restored": 1}
        assert scores(other, table.loop.snapshot.game_id) == {"Ann": 30, "Ben": 0}


def test_what_is_no_backup_is_refused(table):
    token = table.pair()
    assert "no dicecam backup" in table.call("PUT", "/ui/backup", b"photo" * 999, token).json["error"]
    too_long = {"Content-Length": str(MAX_BACKUP_BYTES + 1)}
    assert table.call("PUT", "/ui/backup", b"", token, too_long).status == 413


def test_a_deleted_player_is_gone_from_the_scoreboard_and_the_export(table):
    table.play("66666", "stop")
    token = table.pair()
    assert table.call("DELETE", "/ui/players", {"name": "Ann"}, token).status == 200
    for path in ("/api/state", "/ui/games", "/ui/players", "/ui/export.json"):
        body = table.call("GET", path, token=token).body
        assert b"Ben" in body
        assert b"Ann" not in body


def test_an_unpaired_device_sees_only_the_game_in_play(table):
    table.play("13466")
    past = table.loop.snapshot.game_id
    table.start("fifty", ["Cat"])
    for path in "/ui/games", f"/ui/games/{past}", "/ui/players", "/ui/fairness", "/ui/export-rolls.csv":
        assert table.call("GET", path).status == 401
    assert table.call("GET", f"/ui/games/{table.loop.snapshot.game_id}").json["players"] == ["Cat"]


def test_a_restore_gives_the_game_in_play_its_names_back(table):
    token = table.pair()
    table.play("13466", "stop", "11111")
    backup = table.call("GET", "/ui/backup", token=token).body
    table.call("DELETE", "/ui/players", {"name": "Ann"}, token)
    table.play("33333")
    assert table.call("PUT", "/ui/backup", backup, token).json == {"restored": 1}
    assert (table.state()["scores"], table.state()["turn_total"]) == ({"Ann": 20, "Ben": 0}, 20)


def test_names_with_commas_between_them_all_join_or_none_does(table):
    token = table.pair()
    assert table.call("POST", "/api/moves", {"move": "join", "name": "Cat, ben"}, token).status == 409
    joined = table.call("POST", "/api/moves", {"move": "join", "name": "C, D"}, token)
    assert joined.json["players"] == ["Ann", "Ben", "C", "D"]
