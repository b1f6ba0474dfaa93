"""Looking back: lists, figures, export, backup, and deleting."""

import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest

from pi.storage import PALETTE, NotFoundError, StorageError, Store
from scoring import Roll, mend
from tests.support.disks import contents
from tests.support.games import WORKED_EXAMPLE, as_seen, drop_dead, fifty, play
from tests.support.pictures import save_picture


@pytest.fixture(params=["disk", "memory"])
def store(request, tmp_path):
    with Store.open(tmp_path / "data" if request.param == "disk" else None) as store:
        store.start(drop_dead(f"{WORKED_EXAMPLE} 66666 stop", "target=30"))
        store.start(fifty("66 12 66", players=("ben", "Cat")))
        store.start(drop_dead("11111 33333 undo", players=("Ann", "Dev")))
        yield store


def names(game):
    return [player["name"] for player in game["players"]]


def test_games_are_listed_newest_first_a_page_at_a_time(store):
    store.start(fifty())
    first, second = store.history.games(limit=2)
    (third,) = store.history.games(before=second["id"])
    assert [(game["title"], game["over"]) for game in (first, second)] == [
        ("Drop Dead", False),
        ("Fifty", True),
    ]
    assert third["players"] == [
        {"name": "Ann", "score": 29, "won": False},
        {"name": "Ben", "score": 30, "won": True},
    ]
    with pytest.raises(NotFoundError):
        store.history.game("'; DROP TABLE games")


def test_a_players_figures_span_spellings_but_keep_the_games_apart(store):
    players = {player["name"]: player for player in store.history.players()}
    assert list(players) == ["Ann", "Dev", "ben", "Cat"]
    assert (players["ben"]["games"], players["ben"]["wins"]) == (2, 2)
    figures = [
        [each[key] for key in ("game", "wins", "turns", "best_turn")] for each in players["ben"]["by_game"]
    ]
    assert figures == [["drop-dead", 1, 1, 30], ["fifty", 1, 2, 25]]
    assert players["Cat"]["by_game"][0]["luck"] == pytest.approx(-45 / 36)


def test_fairness_counts_only_the_rolls_that_stand(store):
    assert store.history.fairness(last_games=1).counts == (5, 0, 0, 0, 0, 0)
    assert store.history.fairness().dice == 19 + 6 + 5


def test_players_keep_their_colours_and_never_share_one_in_a_game(tmp_path):
    with Store.open(tmp_path) as store:
        store.start(fifty("12"))
        store.set_colour("Cat", PALETTE[0].upper())
        with pytest.raises(StorageError, match="not a colour"):
            store.set_colour("Cat", "red; background: url(x)")
    with Store.open(tmp_path) as store:
        assert store.colours(["BEN", "Cat"]) == {"BEN": PALETTE[1], "Cat": PALETTE[0]}
        assert len(set(store.colours(["Ann", "Ben", "Cat", "Dev"]).values())) == 4


def test_a_past_game_can_be_mended(store):
    game_id = store.history.games()[-1]["id"]
    store.amend(game_id, mend(store.history.game(game_id), 2, (4, 4, 6)).game)
    assert [player["won"] for player in store.history.games()[-1]["players"]] == [True, False]
    with pytest.raises(StorageError, match="being played"):
        store.amend(store.game_id, store.game)


def test_a_past_game_can_be_deleted(store):
    store.delete_game(store.history.games()[1]["id"])
    assert [game["game"] for game in store.history.games()] == ["drop-dead", "drop-dead"]
    assert store.history.fairness().dice == 19 + 5


def test_csv_has_a_row_for_each_move_and_no_formulas(store):
    awkward = ["=1+1", "+x", "-x", "@x", "\uff1dx", 'a,"b"']
    store.start(fifty("66 " * 6 + "33", players=awkward))
    rows = list(csv.DictReader(io.StringIO("".join(store.history.export("csv")).removeprefix("\ufeff"))))
    assert len(rows) == 7 + 3 + 1 + 7
    assert [rows[0][key] for key in ("rules", "player", "dice", "points")] == [
        "target=30",
        "Ann",
        "[3 5 4 2 1]",
        "8",
    ]
    assert [row["player"] for row in rows[-7:-1]] == [*(f"'{name}" for name in awkward[:-1]), 'a,"b"']
    assert rows[-1]["points"] == "-25"


def test_json_holds_every_scorecard(store):
    exported = json.loads("".join(store.history.export("json")))
    assert exported["version"] == 1
    assert [game["winners"] for game in exported["games"]] == [["Ben"], ["ben"], []]
    assert exported["games"][0]["turns"][0]["moves"][1]["values"] == [3, 4, 6]


def test_a_backup_merges_in_once_and_leaves_the_game_in_hand(store, tmp_path):
    store.set_colour("Cat", "#010203")
    store.history.backup(tmp_path / "backup")
    with Store.open(tmp_path / "other") as other:
        other.start(fifty("11"))
        assert [other.merge(tmp_path / "backup").restored for _ in range(2)] == [3, 0]
        assert other.history.games()[1:] == store.history.games()
        assert as_seen(other.history.game(store.game_id)) == as_seen(store.game)
        assert other.colours(["Cat"]) == {"Cat": "#010203"}
    with Store.open(tmp_path / "other") as other:
        assert as_seen(other.resume()) == as_seen(fifty("11"))


def test_restoring_never_undoes_later_play_but_brings_back_a_deleted_player(store, tmp_path):
    store.history.backup(tmp_path / "backup")
    store.save(play(store.game, "stop"))
    store.start(fifty("12", players=["Dev"]))
    before = store.history.games()
    store.forget_player("Ann")
    assert store.merge(tmp_path / "backup").restored == 2
    assert store.history.games() == before


def spoil(path, sql):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)


@pytest.mark.parametrize(
    ("harm", "reason"),
    [
        (lambda path: path.unlink(), "missing"),
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_text("name,score\n" * 100), "no dicecam backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: spoil(path, "DROP TABLE moves"), "damaged"),
        (
            lambda path: spoil(path, "ALTER TABLE moves RENAME TO m; CREATE VIEW moves AS SELECT * FROM m"),
            "damaged",
        ),
        (lambda path: spoil(path, "PRAGMA user_version = 99"), "newer"),
    ],
)
def test_a_bad_backup_is_refused_and_adds_no_game(store, tmp_path, harm, reason):
    store.history.backup(tmp_path / "backup")
    harm(tmp_path / "backup")
    with Store.open(None) as other:
        with pytest.raises(StorageError, match=reason):
            other.merge(tmp_path / "backup")
        assert other.history.games() == []


def test_a_backups_games_that_do_not_replay_are_counted(store, tmp_path):
    store.history.backup(tmp_path / "backup")
    spoil(tmp_path / "backup", "UPDATE seats SET name = char(27)")
    with Store.open(None) as other:
        assert "3 games in the backup can't be replayed" in other.merge(tmp_path / "backup").notes()[0]
        assert other.history.games() == other.history.players() == []


def test_a_deleted_player_leaves_a_stand_in_and_the_others_keep_their_wins(store):
    store.forget_player("ANN")
    store.forget_player("Dev")
    store.save(play(store.game, "redo"))
    assert [names(game) for game in store.history.games()] == [
        ["Former player", "Former player 2"],
        ["ben", "Cat"],
        ["Former player", "Ben"],
    ]
    assert [(player["name"], player["wins"]) for player in store.history.players()] == [
        ("ben", 2),
        ("Cat", 0),
    ]
    with pytest.raises(NotFoundError):
        store.forget_player("Ann")


def test_a_deleted_player_is_gone_from_every_byte_on_disk(tmp_path):
    with Store.open(tmp_path) as store:
        for players in [("Zebedee",), ("Zebedee", "Ann"), ("Ann",)] * 20:
            store.start(fifty(players=players))
            picture = save_picture(
                store.pictures, store.game_id, f"hand of {players[0]}".encode(), questioned=True
            )
            store.save(store.game.apply(Roll((1, 2), picture)))
        assert b"zebedee" in b"".join(contents(tmp_path).values()).lower()
        store.forget_player("Zebedee")
        left = b"".join(contents(tmp_path).values()).lower()
        assert b"zebedee" not in left
        assert left.count(b"hand of ann") == 20
        assert len(store.history.games()) == 40
