"""Draws images/calibration.png and prints its report. Run it as `python -m lab.drawings.calibration`."""

from pathlib import Path

import cv2

from calibration.report import draw_report, report_on
from lab.benchmarks.calibration_common import calibrate_on
from pi.language.calibration import worded
from vision.reader import Reader
from vision.simulator import Rig, SimTable

profile = calibrate_on(SimTable(Rig(fill=0.8, tilt_deg=20, roll_deg=4, decoys=3, fps=15)), Reader())
report = report_on(profile)
picture = cv2.resize(draw_report(profile, report), None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
cv2.imwrite(
    str(Path(__file__).parents[2] / "docs/images/calibration.png"), picture, [cv2.IMWRITE_PNG_COMPRESSION, 9]
)
print(*map(worded, report.findings + report.advice), sep="\n")
