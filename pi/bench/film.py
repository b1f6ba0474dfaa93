"""Film a simulated game of Drop Dead to measure with."""

from pathlib import Path

import cv2

from vision.simulator import Rig, SimTable, habits


def film_game(path: Path, seconds: float) -> None:
    """Film whole turns at a brisk pace, about four seconds a roll, with the dead dice lifted out."""
    rig = Rig(width=960, height=720)
    table = SimTable(rig, seed=1)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mpg2"), rig.fps, (rig.width, rig.height))
    if not writer.isOpened():
        raise SystemExit("This OpenCV can't write a film. Install opencv-python-headless from PyPI.")
    table.wait(0.5)
    due = 5
    while table.now_s < seconds or due < 5:
        thrown = habits.throw(table, due)
        live = [die for die in thrown.dice if table.value(die) not in (2, 5)]
        for dice in ([die for die in thrown.dice if die not in live], live):
            table.wait(0.8 if dice else 0)
            habits.pick_up(table, dice)
        table.wait(0.4)
        due = len(live) or 5
        for image, _ in table.frames():
            writer.write(image)
    writer.release()
