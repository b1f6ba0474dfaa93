"""Damage costs only the games that it touches, and never passes for a sound game."""

import json
import random
import shutil
import threading
from pathlib import Path

import pytest

from pi.doctor import data as doctor
from pi.storage import GameHistory, Store, salvage
from tests.support.damage import GAMES, PAGE, many_games, overwritten, rows_by_game, with_moves_zeroed
from tests.support.disks import contents, full_disk
from tests.support.games import as_seen, drop_dead, play

CASES = Path(__file__).parents[3] / "shared" / "cases"
HARMS = {
    "zeroed": lambda data, at: overwritten(data, at, bytes(PAGE)),
    "noise": lambda data, at: overwritten(data, at, random.Random(at).randbytes(PAGE)),
    "half written": lambda data, at: overwritten(data, at + PAGE // 2, bytes(PAGE // 2)),
    "another page's data": lambda data, at: overwritten(data, at, data[at - PAGE : at] or b"\xff" * PAGE),
    "cut off": lambda data, at: data[: at + 1000],
}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    return many_games(folder), rows_by_game(folder / "games.db")


def salvaged(folder, data):
    (folder / "damaged").write_bytes(data)
    found = salvage.copy_readable(folder / "damaged", folder / "salvaged")
    assert (folder / "damaged").read_bytes() == data
    return found, rows_by_game(folder / "salvaged")


@pytest.mark.parametrize("harm", HARMS)
def test_whichever_page_is_hit_each_game_comes_back_exactly_or_not_at_all(tmp_path, sound, harm):
    data, before = sound
    for at in range(0, len(data), PAGE):
        found, after = salvaged(tmp_path, HARMS[harm](data, at))
        assert after.items() <= before.items()
        assert found.saved == len(after)
        if harm != "cut off":
            assert found.saved >= GAMES // 2
            assert GAMES - found.saved <= found.lost <= GAMES - found.saved + 1


@pytest.mark.parametrize("page", [0, 1, 2, 5], ids=["header", "root of games", "index", "players"])
def test_a_page_that_holds_no_game_costs_none(tmp_path, sound, page):
    data, before = sound
    assert salvaged(tmp_path, HARMS["zeroed"](data, page * PAGE))[1] == before
    with Store.open(None) as store:
        assert store.merge(tmp_path / "damaged").restored == GAMES
        assert {player["name"] for player in store.history.players()} == {"Ann", "Ben", "Cat"}


def test_a_file_that_is_cut_short_is_salvaged_on_opening(tmp_path, sound):
    (tmp_path / "games.db").write_bytes(sound[0][:-PAGE])
    with Store.open(tmp_path) as store:
        saved = len(store.history.games(GAMES))
        assert GAMES // 2 < saved < GAMES
        assert f"Recovered {saved} games, but {GAMES - saved} could not be read" in store.notices[0]
        assert store.resume().over
    assert contents(tmp_path).keys() == {"games.db", "games.damaged-1.db", "games.damaged-1.txt"}
    assert doctor.games(tmp_path).status == "warn"


def test_moves_that_are_only_in_the_log_are_salvaged_too(tmp_path, sound):
    (tmp_path / "games.db").write_bytes(with_moves_zeroed(sound[0]))
    with Store.open(tmp_path) as store:
        store.start(game := drop_dead("35421 346"))
        assert "Recovered" in store.repair_if_damaged()
        assert as_seen(store.history.game(store.game_id)) == as_seen(game)
        assert store.repair_if_damaged() is None


def test_a_repair_on_a_full_disk_touches_nothing_and_is_made_later(tmp_path, sound):
    (tmp_path / "games.db").write_bytes(damaged := sound[0][:-PAGE])
    with full_disk():
        store = Store.open(tmp_path)
        warning, files = store.warning, contents(tmp_path)
    with store:
        assert "not being saved" in warning
        assert files == {"games.db": damaged}
        store.start(drop_dead("11111"))
        assert (store.warning, len(store.history.games(GAMES)) > GAMES // 2) == (None, True)


def test_a_move_during_a_repair_does_not_wait_and_is_stored_afterwards(tmp_path, sound, monkeypatch):
    (tmp_path / "games.db").write_bytes(with_moves_zeroed(sound[0]))
    copy, begun, moved = salvage.copy_readable, threading.Event(), threading.Event()

    def slowly(*files):
        begun.set()
        assert moved.wait(30)
        return copy(*files)

    monkeypatch.setattr(salvage, "copy_readable", slowly)
    with Store.open(tmp_path) as store:
        store.start(drop_dead("11111"))
        repair = threading.Thread(target=store.repair_if_damaged)
        repair.start()
        assert begun.wait(30)
        store.save(play(store.game, "stop"))
        assert "being repaired" in store.warning
        moved.set()
        repair.join()
        store.save_again()
        assert (store.warning, store.history.game(store.game_id).scores["Ann"]) == (None, 5)


def test_readers_report_damage_and_work_round_it(tmp_path, sound):
    (tmp_path / "games.db").write_bytes(damaged := with_moves_zeroed(sound[0]))
    history = GameHistory.open(tmp_path)
    assert (doctor.games(tmp_path).status, "damaged" in doctor.games(tmp_path).found) == ("fail", True)
    exported = json.loads("".join(history.export("json")))["games"]
    whole = [game for game in exported if "error" not in game]
    assert GAMES // 2 < len(whole) < len(exported) == GAMES
    history.backup(tmp_path / "backup")
    assert len(rows_by_game(tmp_path / "backup")) == len(whole)
    assert (tmp_path / "games.db").read_bytes() == damaged


@pytest.mark.parametrize("text", [b"stop", b"target", b"+00:00"], ids=["move", "rules", "date"])
def test_a_byte_that_is_no_longer_text_spoils_one_game_only(tmp_path, sound, text):
    at = sound[0].index(text, 7 * PAGE)
    (tmp_path / "games.db").write_bytes(overwritten(sound[0], at, b"\xff"))
    history = GameHistory.open(tmp_path)
    assert (len(history.games(GAMES)), history.fairness().dice > 0) == (GAMES, True)
    assert "".join(history.export("json")).count('"error"') == 1


def test_a_file_that_an_earlier_dicecam_set_aside_is_salvaged_once(tmp_path, sound):
    (tmp_path / "games.damaged-1.db").write_bytes(sound[0][:-PAGE])
    (tmp_path / "games.damaged-2.db").write_bytes(b"holiday photos" * 500)
    with Store.open(tmp_path) as store:
        store.salvage_set_aside(threading.Event())
        games = store.history.games(GAMES)
        assert f"Recovered {len(games)} games from games.damaged-1.db" in store.notices[0]
        store.delete_game(games[0]["id"])
        store.salvage_set_aside(threading.Event())
        assert (store.history.games(GAMES), len(store.notices)) == (games[1:], 1)


@pytest.mark.skipif(not CASES.exists(), reason="needs ../shared/cases")
@pytest.mark.parametrize(("name", "games"), [("last-page-missing", 98), ("one-bad-page", 97)])
def test_the_damaged_files_of_the_first_release(tmp_path, name, games):
    shutil.copyfile(CASES / f"games-{name}.db", tmp_path / "games.db")
    with Store.open(tmp_path) as store:
        store.repair_if_damaged()
        assert f"Recovered {games} games" in store.notices[0]
        exported = json.loads("".join(store.history.export("json")))["games"]
        assert [bool(game["turns"]) for game in exported] == [True] * games
