"""Draw the picture in reading.md from the simulator: python -m lab.drawings.reading"""

from pathlib import Path

import cv2
import numpy as np

from vision.overlay import draw
from vision.reader import Reader
from vision.simulator import ODD_STYLES, STYLES, Rig, still


def main() -> None:
    reader, rig = Reader(), Rig(width=960, height=720)
    trays = [still([1, 2, 3, 5, 6], rig, style, 4)[0] for style in (STYLES["red"], ODD_STYLES["logo"])]
    picture = np.hstack([draw(tray, reader.read(tray)) for tray in trays])
    small = cv2.resize(picture, None, fx=0.75, fy=0.75, interpolation=cv2.INTER_AREA)
    cv2.imwrite(
        str(Path(__file__).parents[2] / "docs/images/reading.jpg"), small, [cv2.IMWRITE_JPEG_QUALITY, 85]
    )


if __name__ == "__main__":
    main()
