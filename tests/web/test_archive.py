"""Exports, backups and repairs through a running scoreboard."""

import http.client
import json
import subprocess

import pytest

from lab.benchmarks.many_games import fill
from pi.web import limits
from tests.support.damage import GAMES, PAGE, many_games, rows_by_game, with_moves_zeroed
from tests.support.scoreboard import served
from tests.support.waiting import wait_until


@pytest.fixture
def processes(monkeypatch):
    """Every process that the scoreboard starts."""
    started, start = [], subprocess.Popen

    def noting(*arguments, **keywords):
        started.append(start(*arguments, **keywords))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", noting)
    return started


@pytest.fixture
def crowded(tmp_path):
    """A scoreboard whose export is far larger than the sockets can hold."""
    fill(tmp_path, 600)
    with served(tmp_path) as table:
        yield table


def begin_export(table, token):
    connection = table.connect()
    connection.request(
        "GET", "/ui/export.json", headers={"Authorization": f"Bearer {token}", "Connection": "close"}
    )
    return connection.getresponse()


def exported(table):
    return json.loads(table.call("GET", "/ui/export.json", token=table.pair()).body)["games"]


def test_exports_stream_block_nothing_and_end_with_their_clients(crowded, processes):
    token = crowded.pair()
    exports = [begin_export(crowded, token) for _ in range(6)]
    assert b"turns" in exports[0].read(2000)
    wait_until(lambda: len(processes) == limits.EXPORTS)
    for path in ("/", "/ui/games", "/ui/players"):
        assert crowded.call("GET", path, token=crowded.pair()).status == 200
    assert crowded.call("POST", "/api/moves", {"move": "undo"}, token).status == 200
    assert [process.returncode for process in processes] == [None] * limits.EXPORTS
    for export in reversed(exports):
        export.close()
    wait_until(lambda: all(process.returncode not in (None, 0) for process in processes))


def test_closing_the_scoreboard_ends_an_export(crowded, processes):
    with begin_export(crowded, crowded.pair()) as export:
        export.read(100)
        crowded.board.close()
        wait_until(lambda: processes[0].returncode not in (None, 0))


def test_an_export_that_breaks_off_does_not_pass_for_whole(crowded, processes):
    with begin_export(crowded, crowded.pair()) as export:
        export.read(100)
        processes[0].kill()
        with pytest.raises((http.client.IncompleteRead, ConnectionError)):
            export.read()


def test_games_with_no_folder_export_too():
    with served(None) as table:
        table.board._context.all_paired = True
        table.play("66666", "stop")
        assert table.call("GET", "/ui/export.json").json["games"][0]["scores"]["Ann"] == 30


def test_damage_is_found_at_the_start_and_reaches_no_backup_or_export(tmp_path):
    (tmp_path / "games.db").write_bytes(with_moves_zeroed(many_games(tmp_path)))
    with served(tmp_path) as table:
        (notice,) = table.call("GET", "/ui/games", token=table.pair()).json["notices"]
        games = exported(table)
        (tmp_path / "backup").write_bytes(table.call("GET", "/ui/backup", token=table.pair()).body)
    assert f"Recovered {len(games)} games, but {GAMES - len(games)} could not be read" in notice
    assert all(game["winners"] for game in games)
    assert len(rows_by_game(tmp_path / "backup")) == len(games) > GAMES // 2


def test_damage_that_comes_later_is_repaired_when_a_page_meets_it(tmp_path):
    data = many_games(tmp_path)
    with served(tmp_path) as table:
        assert table.call("GET", "/ui/games", token=table.pair()).json["notices"] == []
        (tmp_path / "games.db").write_bytes(with_moves_zeroed(data))
        assert table.call("GET", "/ui/fairness", token=table.pair()).status == 200
        assert "Recovered" in table.call("GET", "/ui/games", token=table.pair()).json["notices"][0]


def test_a_backup_that_is_cut_short_gives_what_it_has_and_says_so(table, tmp_path):
    answer = table.call("PUT", "/ui/backup", many_games(tmp_path / "other")[:-PAGE], table.pair()).json
    assert len(exported(table)) == answer["restored"] > GAMES // 2
    assert answer["notes"][0].startswith(f"{GAMES - answer['restored']} games in the backup can't")


@pytest.mark.parametrize(
    ("players", "moves", "in_hand", "rematch"),
    [
        (["Ann"], ["66"], ["Player 1"], ["Player 1"]),
        (["Ann", "Ben"], [], ["Ben"], ["Ben"]),
        (["Ann", "Ben"], ["66", "12", "66"], ["Former player", "Ben"], ["Ben"]),
    ],
)
def test_a_deleted_player_leaves_no_solo_game_and_no_seat(table, players, moves, in_hand, rematch):
    token = table.pair()
    table.start("fifty", players)
    table.play(*moves)
    assert table.call("DELETE", "/ui/players", {"name": "Ann"}, token).status == 200
    assert table.state()["players"] == in_hand
    assert len(exported(table)) == ("Former player" in in_hand)
    assert table.call("POST", "/api/moves", {"move": "rematch"}, token).json["players"] == rematch
