"""Counts the work that watching takes, so that speed can't be lost unseen. Nothing here is timed.

Each limit is about a quarter above what is done. Before raising one, run lab.benchmarks.live.
"""

from collections import defaultdict
from types import SimpleNamespace

import pytest

from vision.reader import Reader
from vision.reader.network import Network
from vision.simulator import Rig, SimTable, habits
from vision.tracking import Throw
from vision.tracking.segmentation import Segmenter
from vision.tracking.tracker import Tracker
from vision.tray import camera_motion
from vision.tray.thumbnail import Thumbnail

RIG, THROWS, STILL_S = Rig(width=960, height=540, fps=30), 3, 4


@pytest.fixture(scope="module")
def game():
    """Three throws of five dice, and then a still tray. `work` has the time and amount of each job."""
    table, work, now = SimTable(RIG, seed=1), defaultdict(list), SimpleNamespace(time_s=0.0)

    def count(owner, name, amounts):
        method = getattr(owner, name)

        def counted(*arguments):
            for kind, amount in amounts(*arguments).items():
                work[kind].append((now.time_s, amount))
            return method(*arguments)

        patch.setattr(owner, name, counted)

    def network_input(network, batch):
        is_crop = network is not finder
        return {network: 1, **({"crops": len(batch)} if is_crop else {"finder pixels": batch[:, 0].size})}

    reader = Reader()
    finder, tracker, throws, scores = reader._finder._network, Tracker(reader), [], []
    tracker.expect(5)

    def film(wait_s):
        table.wait(wait_s)
        for image, now.time_s in table.frames(tracker.wants):
            if isinstance(event := tracker.see(image, now.time_s), Throw):
                scores.append(event)

    with pytest.MonkeyPatch.context() as patch:
        count(Network, "__call__", network_input)
        count(Reader, "read", lambda *_: {"reads": 1})
        count(Segmenter, "observe", lambda *_: {"looks": 1})
        count(Thumbnail, "__init__", lambda _, colour: {"thumbnail pixels": colour[..., 0].size})
        count(camera_motion._Level, "fit", lambda *_: {"camera fits": 1})
        film(1.0)
        for _ in range(THROWS):
            throws.append(habits.throw(table, 5))
            film(0.5)
            habits.pick_up(table, reach_s=0.2)
            film(0.5)
        film(1.0)
        played_s = table.now_s
        film(STILL_S)
    assert [sorted(score.values) for score in scores] == [sorted(throw.values) for throw in throws]

    def done(kind, after_s=0.0, until_s=played_s):
        return sum(amount for time_s, amount in work[kind] if after_s < time_s <= until_s)

    return SimpleNamespace(done=done, work=work, throws=throws, scores=scores, played_s=played_s)


@pytest.mark.parametrize(
    ("kind", "most"), [("reads", 10), ("crops", 30), ("finder pixels", 240_000), ("camera fits", 45)]
)
def test_a_throw_and_its_pick_up_take_little_work(game, kind, most):
    assert 0 < game.done(kind) / THROWS <= most


def test_a_frame_is_watched_in_few_pixels(game):
    assert 0 < game.done("thumbnail pixels") / (game.played_s * RIG.fps) <= 15_000


def test_a_still_tray_is_only_sampled_ten_times_a_second(game):
    still = game.played_s, game.played_s + STILL_S
    assert 9 * STILL_S <= game.done("looks", *still) <= 10 * STILL_S + 1
    assert [game.done(kind, *still) for kind in ("reads", "thumbnail pixels", "camera fits")] == [0, 0, 0]


def test_dice_are_read_as_they_stop_so_that_little_is_left_when_the_last_one_does(game):
    for throw, score in zip(game.throws, game.scores, strict=True):
        assert game.done("reads", throw.start_s, throw.rest_s) > 0
        assert game.done("reads", throw.rest_s, score.time_s) <= 2


def test_the_score_comes_within_three_frames_with_no_search_once_the_due_dice_lie_there(game):
    for throw, score in zip(game.throws, game.scores, strict=True):
        assert (score.time_s - throw.rest_s) * RIG.fps <= 3
        assert game.done("finder pixels", throw.rest_s, score.time_s) <= 25_000


def test_every_network_has_run_before_the_first_throw(game):
    first_runs_s = [runs[0][0] for kind, runs in game.work.items() if isinstance(kind, Network)]
    assert len(first_runs_s) >= 2
    assert max(first_runs_s) < game.throws[0].start_s
