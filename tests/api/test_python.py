"""The `dicecam` package, its examples and its reference page."""

import os
import re
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import dicecam
from hardware.frames import Frame
from hardware.recording import Recorder
from hardware.sources import open_source
from vision.reader import Reader
from vision.simulator import Rig, SimTable, habits, still
from vision.tracking import Tracker

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A photo of 3 4 6, and a film of a double six and then of three dice."""
    folder = tmp_path_factory.mktemp("python")
    cv2.imwrite(str(folder / "photo.jpg"), still([3, 4, 6])[0])
    table = SimTable(Rig(fps=15))
    for values in [6, 6], [1, 2, 3]:
        table.wait(0.4)
        habits.pick_up(table)
        habits.throw(table, values)
        table.wait(0.8)
    with Recorder(folder / "clip.dicecam") as recorder:
        for index, (image, time_s) in enumerate(table.frames()):
            recorder.add(Frame(index, time_s, image))
    return folder


def python(*arguments, cwd):
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=120)


def test_a_path_and_its_arrays_read_alike(folder):
    image = cv2.imread(str(folder / "photo.jpg"))
    for given in folder / "photo.jpg", image[:, ::-1], image[..., 1], cv2.cvtColor(image, cv2.COLOR_BGR2BGRA):
        assert sorted(die.value for die in dicecam.read(given).dice) == [3, 4, 6]


def test_questions_come_only_when_asked_for(folder):
    assert [throw.values for throw in dicecam.throws(folder / "clip.dicecam", dice=2)] == [(6, 6)]
    throw, question = dicecam.throws(folder / "clip.dicecam", dice=2, questions=True)
    assert (throw.values, question.code) == ((6, 6), "too_many")


def test_numpy_integers_are_faces():
    assert dicecam.new_game("fifty", ["Ann"]).apply(dicecam.Roll(np.array([6, 6]))).scores == {"Ann": 25}


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: dicecam.read("no such photo.jpg"),
        lambda: dicecam.read(__file__),
        lambda: dicecam.read(None),
        lambda: dicecam.read(np.zeros((40, 40, 3))),
        lambda: dicecam.read(np.zeros((0, 0, 3), np.uint8)),
        lambda: list(dicecam.throws("no such film.mp4")),
        lambda: dicecam.throws(0),
        lambda: dicecam.throws("film.mp4", dice=0),
        lambda: dicecam.new_game("chess", ["Ann"]),
        lambda: dicecam.new_game("fifty", "Bob"),
        lambda: dicecam.new_game("fifty", [1, 2]),
        lambda: dicecam.new_game("fifty", ["Ann"], "target=100"),
        lambda: dicecam.new_game("fifty", ["Ann"]).apply(dicecam.Roll((6,))),
        lambda: dicecam.new_game("fifty", ["Ann"]).apply((6, 6)),
        lambda: dicecam.new_game("fifty", ["Ann"]).undo(),
        lambda: dicecam.Roll((7,)),
        lambda: dicecam.Roll(None),
    ],
)
def test_every_failure_is_of_one_family(mistake):
    with pytest.raises(dicecam.DicecamError):
        mistake()


def test_a_game_needs_no_opencv(tmp_path):
    script = "import sys, dicecam; dicecam.new_game('fifty', ['Ann']); print('cv2' in sys.modules)"
    assert python("-c", script, cwd=tmp_path).stdout == "False\n"


@pytest.mark.parametrize("name", ["vision.py", "hardware.py", "pi/__init__.py"])
def test_a_users_file_that_shadows_a_package_is_named(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).touch()
    said = f"{tmp_path / Path(name).parts[0]} shadows"
    assert said in python("-c", "import dicecam; dicecam.read('a.jpg')", cwd=tmp_path).stderr.splitlines()[-1]
    assert python("-m", "dicecam", cwd=tmp_path).stderr.startswith(f"dicecam: {said}")
    assert python("-c", "import scoring", cwd=tmp_path).returncode == 0


def test_the_examples_run(folder):
    assert python(ROOT / "examples/read_photo.py", "photo.jpg", cwd=folder).stdout == "3 4 6 = 13\n"
    played = python(ROOT / "examples/play_fifty.py", "clip.dicecam", cwd=folder).stdout
    assert played.startswith("(6, 6) {'Ann': 25, 'Ben': 0}\nNot sure.")


def test_the_reference_runs_and_names_everything(folder, monkeypatch, capsys):
    page = (ROOT / "docs/python.md").read_text()
    assert [name for name in dicecam.__all__ if f"`{name}" not in page or not getattr(dicecam, name)] == []
    monkeypatch.chdir(folder)
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], {})
    assert capsys.readouterr().out == "[3, 4, 6] True\n{'Ann': 25, 'Ben': 0}\n"


def test_the_tracker_takes_frames_from_a_source_of_ones_own(folder):
    tracker = Tracker(Reader())
    tracker.expect(2)
    with open_source(str(folder / "clip.dicecam")) as source:
        seen = (tracker.see(frame.image, frame.time_s) for frame in source.frames())
        throw = next(event for event in seen if isinstance(event, dicecam.Throw))
    assert throw.values == (6, 6)
