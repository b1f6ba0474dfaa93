"""Short slices of the storage benchmarks."""

from lab.benchmarks import kills, many_games
from pi.storage import Store, connections


def test_every_announced_move_survives_sigkill(tmp_path):
    found = kills.measure(5, tmp_path)
    assert found["wrong"] == 0
    assert found["announced_moves"] > 0


def test_resuming_takes_no_more_database_work_with_many_games_than_with_ten(tmp_path, monkeypatch):
    connect, instructions = connections._connect, []

    def counting(uri):
        db = connect(uri)
        db.set_progress_handler(lambda: instructions.append(1), 1)
        return db

    def work(games):
        many_games.fill(tmp_path / str(games), games)
        instructions.clear()
        with monkeypatch.context() as patch:
            patch.setattr(connections, "_connect", counting)
            with Store.open(tmp_path / str(games)) as store:
                assert store.resume().can_redo
        return len(instructions)

    assert 0 < work(200) <= work(10)
