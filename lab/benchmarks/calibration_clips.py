"""Calibrates on one filmed clip and reads the others: with their own rig's calibration, and a foreign one.

python -m lab.benchmarks.calibration_clips [FOLDER]

FOLDER holds the filmed clips and their labels.json; the default is ../shared/clips/filmed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def dicecam(*args: object) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "dicecam", *map(str, args), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def run(folder: Path, calibrated_on: str, clips: list[str]) -> dict[str, str]:
    """For each clip: right, asked (about a throw, in place of scoring it), missed or misread."""
    labels = {label["file"]: label for label in json.loads((folder / "labels.json").read_text())}
    outcomes = {}
    with tempfile.TemporaryDirectory() as data:
        dicecam("calibrate", "--source", folder / calibrated_on, "--data", data)
        for clip in clips:
            events = dicecam("rolls", folder / clip, "--dice", labels[clip]["dice"], "--data", data)
            outcomes[clip] = _outcome(events, [roll["values"] for roll in labels[clip]["rolls"]])
    return outcomes


def _outcome(events: list[dict[str, Any]], thrown: list[list[int]]) -> str:
    rolls = [sorted(event["values"]) for event in events if event["event"] == "roll"]
    if rolls == thrown:
        return "right"
    if len(rolls) > len(thrown) or any(roll not in thrown for roll in rolls):
        return "misread"
    return "asked" if any(event["event"] == "question" for event in events) else "missed"


def main() -> None:
    folder = Path(sys.argv[1] if sys.argv[1:] else "../shared/clips/filmed")
    tiradas = [f"tirada_{number}.mp4" for number in range(1, 7)]
    for calibrated_on in ("tirada_1.mp4", "dim_blue.mp4"):
        outcomes = run(folder, calibrated_on, [clip for clip in tiradas if clip != calibrated_on])
        print(f"Calibrated on {calibrated_on}:", ", ".join(f"{clip} {how}" for clip, how in outcomes.items()))


if __name__ == "__main__":
    main()
