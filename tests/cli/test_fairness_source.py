"""`dicecam fairness SOURCE`."""

import json

import cv2

from pi.cli import run
from vision.simulator import Rig, SimTable, habits


def test_the_throws_of_a_film_are_counted_whatever_their_size(tmp_path, capsys):
    table, film = SimTable(Rig(fps=15), seed=1), str(tmp_path / "throws.avi")
    table.wait(0.5)
    for values in ([6, 6, 1], [6, 3]):
        habits.throw(table, values)
        table.wait(1.5)
        habits.pick_up(table)
        table.wait(0.5)
    writer = cv2.VideoWriter(film, cv2.VideoWriter.fourcc(*"MJPG"), 15, (640, 480))
    for image, _ in table.frames():
        writer.write(image)
    writer.release()
    assert run(["fairness", film, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["counts"] == [1, 0, 1, 0, 0, 3]
    assert run(["fairness", film, "--last", "1"]) == 2
