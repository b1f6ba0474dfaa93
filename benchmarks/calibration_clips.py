"""Calibrates on one filmed clip and reads the others: with their own rig's calibration, and a foreign one.

python -m benchmarks.calibration_clips [FOLDER]

FOLDER holds the filmed clips and their labels.json; the default is ../shared/clips/filmed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any


def dicecam(*args: object) -> list[dict[str, Any]]:
    command = [sys.executable, "-m", "pi", *map(str, args), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def run(folder: Path, calibrated_on: str, clips: list[str]) -> dict[str, bool]:
    """For each clip, whether exactly its throws were reported."""
    labels = {label["file"]: label for label in json.loads((folder / "labels.json").read_text())}
    right = {}
    with tempfile.TemporaryDirectory() as data:
        dicecam("calibrate", "--source", folder / calibrated_on, "--data", data)
        for clip in clips:
            events = dicecam("rolls", folder / clip, "--dice", labels[clip]["dice"], "--data", data)
            rolls = [sorted(event["values"]) for event in events if event["event"] == "roll"]
            right[clip] = rolls == [roll["values"] for roll in labels[clip]["rolls"]]
    return right


def main() -> None:
    folder = Path(sys.argv[1] if sys.argv[1:] else "../shared/clips/filmed")
    tiradas = [f"tirada_{number}.mp4" for number in range(1, 7)]
    for calibrated_on in ("tirada_1.mp4", "dim_blue.mp4"):
        right = run(folder, calibrated_on, [clip for clip in tiradas if clip != calibrated_on])
        wrong = [clip for clip in right if not right[clip]]
        print(f"Calibrated on {calibrated_on}: {sum(right.values())} of {len(right)} right", *wrong)


if __name__ == "__main__":
    main()
