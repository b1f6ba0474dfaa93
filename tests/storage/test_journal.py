"""The game in hand comes back as it was left."""

import random
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pi.storage import GameHistory, Store, schema
from scoring import IllegalMove, Roll, hand_over, mend
from tests.support.games import any_game, as_seen, drop_dead, fifty, play, random_move
from tests.support.pictures import save_picture

SAMPLES = Path(__file__).parent / "samples"


def resumed(folder):
    with Store.open(folder) as store:
        return store.resume()


def mend_any_roll(game, rng):
    rolls = [step for step in game.steps() if isinstance(step.move, Roll)]
    if not rolls:
        return game
    step = rng.choice(rolls)
    return mend(game, step.number, rng.choices(range(1, 7), k=len(step.move.values))).game


CHANGES = (
    lambda game, rng: game if game.over else game.apply(random_move(game, rng)),
    lambda game, rng: game.undo(),
    lambda game, rng: game.redo(),
    lambda game, rng: hand_over(game).game,
    mend_any_roll,
)


@given(any_game(), st.lists(st.sampled_from(CHANGES), max_size=15), st.integers(0, 99))
def test_the_store_holds_the_game_after_every_change(game, changes, seed):
    rng = random.Random(seed)
    with Store.open(None) as store:
        store.start(game)
        for change in changes:
            try:
                game = change(game, rng)
            except IllegalMove:
                continue
            store.save(game)
            assert as_seen(store.history.game(store.game_id)) == as_seen(game)


def test_resume_brings_back_undo_and_redo(tmp_path):
    game = drop_dead("3 6 35421 346 stop undo undo", "target=100", first="roll-off")
    with Store.open(tmp_path) as store:
        store.start(fifty("66"))
        store.start(game)
    assert as_seen(resumed(tmp_path)) == as_seen(game)
    assert play(resumed(tmp_path), "redo redo").scores == {"Ann": 0, "Ben": 21}


def test_a_new_folder_has_nothing_to_resume(tmp_path):
    assert resumed(tmp_path / "new" / "50% é?#") is None
    assert (tmp_path / "new" / "50% é?#" / "games.db").exists()


def test_commits_are_logged_ahead_and_fully_synced(tmp_path):
    with Store.open(tmp_path) as store, store._database.write() as db:
        assert db.execute("SELECT * FROM pragma_journal_mode, pragma_synchronous").fetchone() == ("wal", 2)


def test_a_move_writes_no_more_in_a_long_game_than_in_a_short_one():
    def rows_written(game):
        with Store.open(None) as store:
            store.start(game)
            with store._database.write() as db:
                before = db.total_changes
            store.save(play(game, "12"))
            return db.total_changes - before

    assert rows_written(fifty("12 " * 500)) == rows_written(fifty("12")) > 0


def test_a_rematch_can_be_taken_back_until_its_first_roll_even_after_a_restart(tmp_path):
    won = drop_dead("66666 stop", "target=30")
    with Store.open(tmp_path) as store:
        store.start(won)
        store.start(won.rematch())
        store.start(won.rematch())
    with Store.open(tmp_path) as store:
        assert store.take_back().winners == ("Ann",)
    assert as_seen(resumed(tmp_path)) == as_seen(won)
    with Store.open(tmp_path) as store:
        store.start(play(won.rematch(), "11111 undo"))
        assert store.take_back() is None


def test_the_first_game_has_none_to_go_back_to():
    with Store.open(None) as store:
        store.start(fifty())
        assert store.take_back() is None
        assert store.game is not None


def test_a_shared_folder_gets_a_database_that_the_group_can_write(tmp_path):
    tmp_path.chmod(0o770)
    with Store.open(tmp_path) as store:
        store.start(fifty("66"))
        save_picture(store.pictures, store.game_id, b"jpeg")
        assert all(path.stat().st_mode & 0o060 == 0o060 for path in tmp_path.iterdir())


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(SAMPLES / "version-1", tmp_path / "data")


def test_the_sample_of_version_1_opens(sample):
    with Store.open(sample) as store:
        game = store.resume()
        assert (game.scores, game.player, game.turn_total) == ({"Ann": 29, "Ben": 0}, "Ben", 30)
        assert game.redo().scores == {"Ann": 29, "Ben": 30}
        picture = game.steps()[0].move.picture
        assert store.pictures.load(picture).startswith(b"\xff\xd8")
        assert store.pictures.notes(picture)["dice"][0] == {"x": 4, "y": 4, "size": 6}
        earlier = store.history.game(store.history.games()[1]["id"])
        assert (earlier.scores, earlier.winners) == ({"Zoë": 55, "Ben": 25}, ("Zoë",))
        assert store.colours(["Zoë"]) == {"Zoë": "#123456"}
        assert (store.notices, store.warning) == ((), None)


def test_the_sample_backup_of_version_1_restores():
    with Store.open(None) as store:
        assert store.merge(SAMPLES / "backup-1.db").restored == 2


def test_an_older_database_is_migrated_by_the_writer_and_only_read_by_readers(sample, monkeypatch):
    before = (sample / "games.db").read_bytes()
    monkeypatch.setattr(
        schema, "MIGRATIONS", (*schema.MIGRATIONS, ("UPDATE players SET colour = '#000000'",))
    )
    assert GameHistory.open(sample).players()[0]["colour"] == "#000000"
    assert (sample / "games.db").read_bytes() == before
    assert resumed(sample).scores["Ann"] == 29
    assert int.from_bytes((sample / "games.db").read_bytes()[60:64]) == len(schema.MIGRATIONS)
