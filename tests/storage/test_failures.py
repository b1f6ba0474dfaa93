"""Nothing is lost to a full or read-only disk, a damaged file, a newer version or a second instance."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from pi.storage import GameHistory, StorageError, Store, journal
from tests.support.disks import contents, full_disk, read_only
from tests.support.games import as_seen, drop_dead, fifty, play
from tests.support.pictures import save_picture

GAME = drop_dead("35421 346")


@pytest.fixture
def folder():
    """A data folder with one game in it, where any user can reach it."""
    with tempfile.TemporaryDirectory() as name:
        with Store.open(Path(name)) as store:
            store.start(GAME)
        yield Path(name)


def change(folder, sql):
    with closing(sqlite3.connect(folder / "games.db")) as db:
        db.executescript(sql)


def pull_the_plug(folder, game):
    """Leave `game` in the log alone, as a process that died does."""
    with Store.open(folder) as store:
        store.save(game)
        files = contents(folder)
    for name in ("games.db", "games.db-wal"):
        (folder / name).write_bytes(files[name])


def test_a_full_disk_warns_and_every_game_is_caught_up_later(folder, monkeypatch):
    monkeypatch.setattr(journal, "RETRY_EVERY_S", 0)
    with Store.open(folder) as store:
        with full_disk():
            store.save(play(store.game, "stop"))
            store.start(fifty("66"))
            store.start(fifty())
            store.retry()
            warning, taken_back = store.warning, store.take_back()
            picture = save_picture(store.pictures, store.game_id, b"jpeg")
        assert warning.startswith("The game is not being saved: the disk is")
        assert (taken_back.scores["Ann"], picture) == (25, None)
        store.retry()
        assert store.warning is None
        assert [game["players"][0]["score"] for game in GameHistory.open(folder).games()] == [25, 21]


@pytest.mark.parametrize("failure", [lambda folder: full_disk(), read_only], ids=["full", "read-only"])
@pytest.mark.parametrize("clean_exit", [True, False])
def test_a_game_resumes_from_a_disk_that_takes_no_writes(folder, failure, clean_exit):
    game = GAME if clean_exit else play(GAME, "214")
    if not clean_exit:
        pull_the_plug(folder, game)
    with failure(folder):
        store = Store.open(folder)
        resumed = store.resume()
        store.save(play(resumed, "stop"))
        warning = store.warning
    with store:
        assert as_seen(resumed) == as_seen(game)
        assert "not being saved" in warning
        assert store.notices == ()
    assert GameHistory.open(folder).games()[0]["players"][0]["score"] == game.turn_total


def test_a_folder_that_cannot_be_made_yet_is_made_later(folder):
    with read_only(folder):
        store = Store.open(folder / "inner")
        store.start(GAME)
        warning = store.warning
    with store:
        store.save(play(GAME, "stop"))
        assert "read-only" in warning
        assert (store.warning, len(store.history.games())) == (None, 1)


def test_a_folder_deleted_in_play_gets_the_whole_game_again(folder):
    with Store.open(folder) as store:
        shutil.rmtree(folder)
        store.save(play(store.game, "stop"))
        assert as_seen(GameHistory.open(folder).game(store.game_id)) == as_seen(play(GAME, "stop"))


DAMAGE = {
    "not a database": lambda data: b"holiday photos" * 500,
    "cut short": lambda data: data[:6000],
    "pages overwritten": lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    "table lost": lambda data: data.replace(b"moves", b"mover"),
    "someone else's": lambda data: data[:68] + b"else" + data[72:],
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_database_is_set_aside_and_never_overwritten(folder, damage):
    damaged = damage((folder / "games.db").read_bytes())
    for number in (1, 2):
        (folder / "games.db").write_bytes(damaged)
        with Store.open(folder) as store:
            assert f"games.damaged-{number}.db" in store.notices[0]
            recovered = len(store.history.games())
            store.start(GAME)
            assert (store.warning, len(store.history.games())) == (None, recovered + 1)
    assert contents(folder)["games.damaged-1.db"] == contents(folder)["games.damaged-2.db"] == damaged


def test_the_log_of_an_emptied_database_is_set_aside_with_it(folder):
    pull_the_plug(folder, play(GAME, "stop"))
    log = contents(folder)["games.db-wal"]
    (folder / "games.db").write_bytes(b"")
    Store.open(folder).close()
    assert contents(folder)["games.damaged-1.db-wal"] == log


def test_damage_met_in_play_moves_the_game_to_a_new_database(folder):
    with Store.open(folder) as store:
        change(folder, "DROP TABLE seats")
        store.save(play(store.game, "stop"))
        assert "set aside" in store.notices[0]
        assert as_seen(store.history.game(store.game_id)) == as_seen(play(GAME, "stop"))


@pytest.mark.parametrize(
    "sql",
    ["UPDATE games SET game = 'pig'", "UPDATE games SET rules = '['", "UPDATE moves SET move = '1 2 3 4 9'"],
)
def test_one_game_that_does_not_replay_costs_no_other(folder, sql):
    change(folder, sql)
    with Store.open(folder) as store:
        assert store.resume() is None
        assert "can't be replayed" in store.notices[0]
        store.start(fifty("66"))
        assert len(store.history.games()) == 2
        assert "can't be replayed" in "".join(store.history.export("csv"))


def test_a_newer_database_is_refused_untouched(folder):
    change(folder, "PRAGMA user_version = 99")
    before = contents(folder)
    for opening in (Store.open, lambda folder: GameHistory.open(folder).games()):
        with pytest.raises(StorageError, match="newer dicecam"):
            opening(folder)
    assert contents(folder) == before


def test_a_second_instance_is_refused_while_readers_are_welcome(folder):
    with Store.open(folder) as store:
        with pytest.raises(StorageError, match="already playing"):
            Store.open(folder)
        store.save(play(store.game, "214"))
        assert GameHistory.open(folder).fairness().dice == 11
    Store.open(folder).close()


def test_a_reader_leaves_no_files_behind(folder):
    before = contents(folder), sorted(folder.iterdir())
    assert GameHistory.open(folder).fairness().dice == 8
    assert GameHistory.open(folder / "missing").games() == []
    assert (contents(folder), sorted(folder.iterdir())) == before


def test_a_file_in_place_of_the_folder_is_refused(folder):
    with pytest.raises(StorageError, match="is a file"):
        Store.open(folder / "games.db" / "inner")


def test_rows_that_no_longer_fit_together_count_as_damage(folder):
    change(folder, "CREATE UNIQUE INDEX one ON games (first)")
    with Store.open(folder) as store:
        store.start(fifty("66"))
        assert (store.warning, len(store.notices)) == (None, 1)
