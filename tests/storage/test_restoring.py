"""Two copies of one game, and the order of games from several places."""

import threading
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pi.storage import Store, game_rows
from pi.storage.sqlite_file import SqliteFile
from scoring import mend
from tests.support.games import as_seen, fifty, play

CASES = Path(__file__).parents[3] / "shared" / "cases"
UID = "0123456789ab"


def stored(folder, *games):
    """Each game with its id and its date."""
    database = SqliteFile(folder)
    with database.write() as db:
        for game, uid, day in games:
            game_rows.write(db, game_rows.StoredGame(game, uid, f"{day}T12:00:00+00:00"))
    database.close()
    return folder / "games.db"


def merged(tmp_path, here, there):
    with Store.open(None) as store:
        store.merge(stored(tmp_path / "here", (here, UID, "2026-03-02")))
        report = store.merge(stored(tmp_path / "there", (there, UID, "2026-03-02")))
        return store.history.game(UID), report.restored, " ".join(report.notes())


def test_the_fuller_copy_wins_and_says_what_changed(tmp_path):
    game, restored, notes = merged(tmp_path, fifty("66"), fifty("66 12 66"))
    assert (game.winners, restored) == (("Ann",), 1)
    assert (
        "It was Ann 25 and Ben 0 after 1 move. Now it is Ann 50 and Ben 0 after 3 moves, won by Ann." in notes
    )


@pytest.mark.parametrize("there", ["66", "66 12 66", "66 11 undo"])
def test_an_older_or_equal_copy_changes_nothing(tmp_path, there):
    game, restored, notes = merged(tmp_path, fifty("66 12 66"), fifty(there))
    assert (game.winners, restored, notes) == (("Ann",), 0, "")


@pytest.mark.parametrize(
    ("here", "there"),
    [
        (mend(fifty("66 12"), 1, (1, 1)).game, fifty("66 12 66")),
        (fifty("66 12 66 undo"), fifty("66 12 66")),
        (fifty("66 12 66"), fifty("66 12 66 undo")),
        (fifty("66"), fifty("66 12", players=("Cat", "Dev"))),
    ],
    ids=["mended", "undone here", "undone there", "other players"],
)
def test_copies_that_went_different_ways_are_named_and_ours_is_kept(tmp_path, here, there):
    game, restored, notes = merged(tmp_path, here, there)
    assert (as_seen(game), restored) == (as_seen(here), 0)
    assert "2026-03-" in notes and "differs. Here: Ann" in notes


def test_a_mend_counts_as_a_later_move(tmp_path):
    before = fifty("66 12")
    after = mend(before, 1, (1, 1)).game
    assert merged(tmp_path / "a", before, after)[0].scores["Ann"] == 5
    assert merged(tmp_path / "b", after, before)[1:] == (0, "")


def test_a_fuller_copy_from_after_a_deletion_keeps_the_name(tmp_path):
    game, _, _ = merged(tmp_path, fifty("66"), fifty("66 12 66", players=("Former player", "Ben")))
    assert game.winners == ("Ann",)


def test_the_game_in_hand_is_left_alone_but_not_in_silence(tmp_path):
    stored(tmp_path / "here", (fifty("66"), UID, "2026-03-02"))
    backup = stored(tmp_path / "there", (fifty("66 12 66"), UID, "2026-03-02"))
    with Store.open(tmp_path / "here") as store:
        assert "being played" in store.merge(backup).notes()[0]
        store.start(fifty())
        assert (store.merge(backup).restored, store.history.game(UID).winners) == (1, ("Ann",))


def test_a_game_that_is_spoilt_here_is_replaced(tmp_path):
    backup = stored(tmp_path / "there", (fifty("66"), UID, "2026-03-02"))
    stored(tmp_path / "here", (fifty("66"), UID, "no date"))
    with Store.open(tmp_path / "here") as store:
        assert (store.merge(backup).restored, store.history.game(UID).scores["Ann"]) == (1, 25)


def test_a_cancelled_restore_stops(tmp_path):
    cancelled = threading.Event()
    cancelled.set()
    with Store.open(None) as store:
        store.merge(stored(tmp_path, (fifty("66"), UID, "2026-03-02")), cancelled)
        assert store.history.games() == []


def test_restored_games_sort_by_date_and_a_clock_that_jumped_back_reorders_none(tmp_path):
    def games(**days):
        return [(fifty("66", players=[name]), name * 12, day) for name, day in days.items()]

    stored(tmp_path / "here", *games(b="2026-02-01", d="2026-04-01", e="1970-01-01"))
    with Store.open(tmp_path / "here") as store:
        store.merge(stored(tmp_path / "there", *games(a="2026-01-01", c="2026-03-01", f="2026-05-01")))
        first = store.history.games(limit=2)
        listed = first + store.history.games(before=first[-1]["id"])
        assert [game["id"][0] for game in listed] == list("fedcba")
        assert [row[1] for row in list(store.history.export("csv"))[1:]] == list("abcdef")
    with Store.open(tmp_path / "here") as store:
        assert store.resume().players == ("e",)


def test_a_game_is_dated_by_its_first_move_and_by_no_later_one(tmp_path):
    stored(tmp_path / "waited", (fifty(), UID, "2020-01-01"))
    stored(tmp_path / "begun", (fifty("12 undo"), UID, "2020-01-01"))
    for folder, year in (("waited", datetime.now(UTC).year), ("begun", 2020)):
        with Store.open(tmp_path / folder) as store:
            store.save(play(store.game, "66"))
            assert store.history.games()[0]["started_at"].startswith(str(year))


@pytest.mark.skipif(not CASES.exists(), reason="needs ../shared/cases")
def test_two_backups_of_the_first_release(tmp_path):
    with Store.open(tmp_path) as store:
        assert [store.merge(CASES / f"{day}.sqlite").restored for day in ("monday", "tuesday", "monday")] == [
            1,
            1,
            0,
        ]
        assert store.history.games()[0]["players"][0] == {"name": "Ann", "score": 50, "won": True}
